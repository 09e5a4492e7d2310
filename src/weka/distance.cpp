#include "weka/distance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "weka/dataset.hpp"

namespace kentron::weka {
namespace {

Feature feature_for(const Column& column, Range range, bool unscaled) {
  if (column.type == Column::Type::text) {
    // With no labels there are only gaps, which are 1 apart as those of scaled numbers are.
    if (column.values.empty()) return {.scale = 0, .high = 1};
    return {.kind = Feature::Kind::mode, .categories = column.values.size()};
  }
  if (range.empty()) range = {0, 0};
  if (std::isinf(range.high - range.low)) {
    throw DataError(
        fmt::format("the values of '{}' are too large; rescale them", io::excerpt(column.name)));
  }
  if (unscaled) return {.low = range.low, .high = range.high};
  return {.offset = range.low, .scale = range.high - range.low, .low = 0, .high = 1};
}

}  // namespace

std::vector<Range> ranges_of(const MatrixView& cells) {
  std::vector<Range> ranges(cells.columns);
  for (std::size_t i = 0; i < cells.rows; ++i) {
    const auto row = row_of(cells, i);
    for (std::size_t j = 0; j < row.size(); ++j) {
      // As the second argument, a gap is passed over.
      ranges[j] = {std::min(ranges[j].low, row[j]), std::max(ranges[j].high, row[j])};
    }
  }
  return ranges;
}

Distance Distance::over(const Table& table, const DistanceFlags& flags) {
  Distance distance{flags.metric};
  const std::vector<Range> ranges = ranges_of(table.cells);
  for (const std::size_t j : flags.columns.select(ranges.size(), flags.inverted)) {
    if (table.columns[j].type == Column::Type::date) continue;
    distance.columns.push_back(j);
    distance.features.push_back(feature_for(table.columns[j], ranges[j], flags.unscaled));
    if (table.columns[j].type == Column::Type::number && ranges[j].empty() && !flags.unscaled) {
      distance.without_range = j;
    }
  }
  if (distance.columns.empty()) throw DataError("no column is left to measure distances by");
  return distance;
}

}  // namespace kentron::weka
