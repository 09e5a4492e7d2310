#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kentron/options.hpp"
#include "weka/column_list.hpp"

namespace kentron::weka {

/// In the order of the values of -init.
enum class Start { random, plus_plus, canopy, farthest };

/// The value of -A.
struct DistanceFlags {
  Metric metric = Metric::euclidean;
  bool unscaled = false;
  ColumnList columns{"-R", "first-last"};
  bool inverted = false;
};

struct CanopyFlags {
  int most_candidates = 100;
  int pruning_period = 10000;
  double least_rows = 2;
  /// If negative, it is worked out from the data.
  double radius = -1;
};

struct Flags {
  int k = 2;
  int max_iter = 500;
  std::int32_t seed = 10;
  Start start = Start::random;
  DistanceFlags distance;
  CanopyFlags canopy;
  bool keep_missing = false;
  bool show_deviations = false;
  bool omit_error = false;
  bool allow_dates = false;
  /// 0 means as many as `kentron fit` would take.
  int threads = 0;
  /// Whether any of -S, -M and -A was given, which farthest-first starts pay no heed to.
  bool steers_start = false;

  std::string training_file;
  std::string test_file;
  std::string save_to;
  std::string load_from;
  std::optional<ColumnList> class_column;
  /// With this, the output is a line for each row in place of the report.
  std::optional<ColumnList> listed_columns;
};

/// The words after `kentron weka`. Null if they ask for help; wrong ones are an OptionError.
std::optional<Flags> parse_flags(std::span<const std::string> words);

std::string help_text();

}  // namespace kentron::weka
