#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "kentron/table.hpp"
#include "weka/flags.hpp"

namespace kentron::weka {

/// Of the cells that a column has.
struct Range {
  [[nodiscard]] bool empty() const { return low > high; }

  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

std::vector<Range> ranges_of(const MatrixView& cells);

/// One of Weka's distance functions, in the engine's terms.
struct Distance {
  /// With the ranges that this table has.
  static Distance over(const Table& table, const DistanceFlags& flags);

  Metric metric = Metric::euclidean;
  /// The columns that count, and a feature for each.
  std::vector<std::size_t> columns{};
  std::vector<Feature> features{};
  /// A column that is to be scaled, but has only gaps.
  std::optional<std::size_t> without_range{};
};

}  // namespace kentron::weka
