#include "data/rows.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace kentron::data {

Rows Rows::allocate(std::size_t rows, std::size_t columns) {
  auto* values = new double[rows * columns];
  std::shared_ptr<const void> owner(values, [](const double* held) { delete[] held; });
  return {{values, rows, columns}, std::move(owner), values};
}

Rows select_columns(const Rows& rows, std::span<const std::size_t> columns) {
  if (columns.size() == rows.view.columns && std::is_sorted(columns.begin(), columns.end())) {
    return {rows.view, rows.owner};
  }
  Rows chosen = Rows::allocate(rows.view.rows, columns.size());
  tbb::parallel_for(std::size_t{0}, rows.view.rows, [&](std::size_t i) {
    double* out = chosen.writable + i * columns.size();
    for (const std::size_t column : columns) *out++ = value_at(rows.view, i, column);
  });
  return chosen;
}

Matrix to_matrix(const MatrixView& view) {
  Matrix matrix(view.rows, view.columns);
  for (std::size_t i = 0; i < view.rows; ++i) {
    for (std::size_t j = 0; j < view.columns; ++j) matrix.row(i)[j] = value_at(view, i, j);
  }
  return matrix;
}

}  // namespace kentron::data
