#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kentron/kentron.hpp"

// What a model remembers of its fit, so that it can be described without the data. It holds totals
// for each cluster, and never a row or an identifier.

namespace kentron {

/// One column in each cluster, in the column's own units.
struct ColumnAverages {
  [[nodiscard]] bool is_number() const { return categories.empty(); }

  std::string name;
  /// Empty for numbers. Where there are many, the lightest may be absent.
  std::vector<std::string> categories{};
  /// Whether the numbers are milliseconds since 1970.
  bool is_date = false;
  /// A row for each cluster: the mean, or each category's share. NaN if the cluster has only gaps.
  Matrix clusters{};
  /// The same for all the rows.
  std::vector<double> overall{};
};

/// How the clusters agree with known classes. Rows count once, whatever their weight.
struct Agreement {
  /// The column of classes.
  std::string name;
  /// The 100 largest, in sorted order.
  std::vector<std::string> classes{};
  /// For each class, its rows in each cluster.
  std::vector<std::vector<std::size_t>> counts{};
  /// 1 if the clusters are the classes, and about 0 if they are unrelated. It covers every class.
  double adjusted_rand = std::numeric_limits<double>::quiet_NaN();
};

struct FitRecord {
  /// The number of rows in each cluster, and their weight.
  std::vector<std::size_t> sizes;
  std::vector<double> weights{};
  /// These are as in `Fit`.
  double error = 0;
  std::int64_t iterations = 0;
  bool converged = false;
  std::optional<KChoice> choice{};
  /// For each of the model's columns, its number of gaps, and its standard deviation or NaN.
  std::vector<std::size_t> missing{};
  std::vector<double> deviations{};
  /// The described columns, and the clustered ones whose centers are not their averages.
  std::vector<ColumnAverages> averages{};
  std::optional<Agreement> truth{};
};

}  // namespace kentron
