#include "weka/cells.hpp"

#include "base/buffer.hpp"
#include "space/features.hpp"

namespace kentron::weka {

Matrix copy_columns(const MatrixView& cells, std::span<const std::size_t> columns) {
  Matrix copy = large_matrix(cells.rows, columns.size());
  auto out = copy.values.begin();
  for (std::size_t i = 0; i < cells.rows; ++i) {
    for (const std::size_t j : columns) *out++ = row_of(cells, i)[j];
  }
  return copy;
}

double center_of(const ColumnProfile& cells, const Column& column, Metric metric) {
  if (!is_nominal(column)) return metric == Metric::manhattan ? cells.median : cells.mean;
  const auto weight_of = [&](std::size_t label) { return cells.counts[label]; };
  return mode_or_gap(cells.counts.size(), weight_of, cells.missing);
}

}  // namespace kentron::weka
