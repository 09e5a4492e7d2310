#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "data/statistics.hpp"
#include "kentron/table.hpp"
#include "weka/flags.hpp"

namespace kentron::weka {

/// The range of each column. Rows without weight count too.
std::vector<data::Extent> ranges_of(Context& context, const MatrixView& cells);

/// One of Weka's distance functions, in the engine's terms.
struct Distance {
  /// With the ranges that this table has.
  static Distance over(Context& context, const Table& table, const DistanceFlags& flags);

  Metric metric = Metric::euclidean;
  /// The columns that count, and a feature for each.
  std::vector<std::size_t> columns{};
  std::vector<Feature> features{};
  /// A column that is to be scaled, but has only gaps.
  std::optional<std::size_t> without_range{};
};

}  // namespace kentron::weka
