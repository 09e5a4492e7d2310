#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kentron/matrix.hpp"

namespace kentron {

enum class Metric {
  euclidean,  ///< squared distance; centers are means
  cosine,     ///< one minus the cosine; centers are means of unit rows, at unit length
  manhattan,  ///< the sum of absolute differences; centers are medians
};

enum class Init {
  kmeans_plus_plus,  ///< greedy k-means++
  random,            ///< k distinct rows
  farthest,          ///< a random row, then each time the row farthest from those taken
};

/// How hard to search for a low error.
enum class Effort {
  automatic,  ///< a short search, which moves centers to where they do more good
  plain,      ///< one run of Lloyd's algorithm from the start
  best,       ///< a long search
};

enum class Device { cpu, cuda };

/// The names that the command, Python and model files use. An unknown one is an OptionError.
Metric parse_metric(std::string_view name);
Init parse_init(std::string_view name);
Effort parse_effort(std::string_view name);
Device parse_device(std::string_view name);
std::string_view name_of(Metric metric);

/// One column of mixed rows, which are dense and may have gaps. A gap is NaN, and a category is its
/// index. docs/tables.md defines the distance.
///
/// A center has one value for each number (in the rows' own units) and each mode, which is NaN if
/// the center has a gap. For shares it has one value for each category.
struct Feature {
  enum class Kind { number, mode, shares };

  [[nodiscard]] std::size_t center_width() const { return kind == Kind::shares ? categories : 1; }

  Kind kind = Kind::number;
  std::size_t categories = 0;
  /// Numbers are compared as (value - offset) / scale. At a scale of 0, all are 0.
  double offset = 0;
  double scale = 1;
  /// The range of the scaled numbers. A gap is as far from a number as this range allows.
  double low = 0;
  double high = 0;
};

/// The numbers of clusters to choose from.
struct KRange {
  /// 2 to 16, and open.
  static KRange automatic();

  std::vector<std::int64_t> values;
  /// Whether the range is cut to what the rows allow, and doubled while the best k lies near its
  /// top, up to 128.
  bool open = false;
};

/// What decides the result of a fit.
struct FitOptions {
  std::int64_t k = 8;
  /// In place of `k`: each of these is fitted, and the fit that scores best is returned.
  std::optional<KRange> k_range{};
  Metric metric = Metric::euclidean;
  /// One for each column of mixed rows, or none for plain numbers.
  std::vector<Feature> features{};
  Effort effort = Effort::automatic;
  Init init = Init::kmeans_plus_plus;
  /// How many rows k-means++ weighs for each center; 0 leaves it to kentron: mostly 2 + ln k.
  std::int64_t trials = 0;
  /// k centers to start from, in host memory. They mean one plain run, and keep their order.
  std::optional<MatrixView> start{};
  /// The number of runs. The one of least error is returned.
  std::int64_t restarts = 1;
  /// It also caps the passes of a short search, and below 8 there is none.
  std::int64_t max_iter = 300;
  /// A run ends when the centers' squared moves add up to at most `tol` times the mean variance
  /// of the columns. At 0 it ends when no row moves.
  double tol = 1e-4;
  std::uint64_t seed = 0;
  /// One for each row, in host memory, or none.
  std::span<const double> weights{};
  /// Whether the clusters are numbered from the heaviest to the lightest.
  bool largest_first = false;
};

struct Progress {
  enum class Stage { seeding, searching, iterating };

  Stage stage = Stage::seeding;
  std::int64_t run = 1;   ///< which restart, from 1
  std::int64_t step = 0;  ///< centers chosen, or iterations done
  std::size_t moved = 0;  ///< rows that changed cluster in the last iteration
};

/// How the work is done. None of it changes a result.
struct RunOptions {
  /// 0 means OMP_NUM_THREADS, or else all available cores.
  int threads = 0;
  Device device = Device::cpu;
  /// The most memory to use, in bytes; 0 means what is available. Working arrays that do not fit go
  /// to temporary files. The caller's own rows, and the results, are beside it.
  std::size_t memory = 0;
  /// The most GPU memory to use, in bytes; 0 means what is free. Larger data is streamed.
  std::size_t device_memory = 0;
  /// Called on the caller's thread after each step.
  std::function<void(const Progress&)> on_progress{};
  /// Called on the caller's thread some ten times a second. Throw from it to stop the work.
  std::function<void()> check_interrupt{};
};

/// Throw the OptionError that `fit` would, before any data is at hand.
void validate(const FitOptions& options);
void validate(std::span<const Feature> features);
void validate(const RunOptions& options);

}  // namespace kentron
