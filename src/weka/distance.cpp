#include "weka/distance.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/text.hpp"
#include "weka/cells.hpp"

namespace kentron::weka {
namespace {

Feature feature_for(const Column& column, data::Extent range, bool unscaled) {
  if (is_nominal(column)) {
    return {.kind = Feature::Kind::mode, .categories = column.values.size()};
  }
  if (range.is_empty()) range = {};
  if (std::isinf(range.most - range.least)) {
    throw DataError(
        fmt::format("the values of '{}' are too large; rescale them", io::excerpt(column.name)));
  }
  if (unscaled) return {.low = range.least, .high = range.most};
  return {.offset = range.least, .scale = range.most - range.least, .low = 0, .high = 1};
}

}  // namespace

std::vector<data::Extent> ranges_of(Context& context, const MatrixView& cells) {
  return data::measure_extents(context, cells, data::all_positions(cells.columns));
}

Distance Distance::over(Context& context, const Table& table, const DistanceFlags& flags) {
  Distance distance{flags.metric};
  const std::vector<data::Extent> ranges = ranges_of(context, table.cells);
  for (const std::size_t j : flags.columns.select(ranges.size(), flags.inverted)) {
    if (table.columns[j].type == Column::Type::date) continue;
    distance.columns.push_back(j);
    distance.features.push_back(feature_for(table.columns[j], ranges[j], flags.unscaled));
    if (table.columns[j].type == Column::Type::number && ranges[j].is_empty() && !flags.unscaled) {
      distance.without_range = j;
    }
  }
  if (distance.columns.empty()) throw DataError("no column is left to measure distances by");
  return distance;
}

}  // namespace kentron::weka
