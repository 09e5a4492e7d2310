#include "data/rows.hpp"

#include "base/buffer.hpp"

namespace kentron::data {

Rows Rows::allocate(std::size_t rows, std::size_t columns) {
  const auto values = std::make_shared<Buffer<double>>(rows * columns);
  return {{values->data(), rows, columns}, values, values->data()};
}

Rows Rows::of(const Table& table) {
  const MatrixView& cells = table.cells;
  if (cells.sparse() || cells.location != MatrixView::host ||
      cells.columns != table.columns.size()) {
    throw DataError("a table's cells must be dense, in host memory, and as wide as its columns");
  }
  if (!table.weights.empty() && table.weights.size() != cells.rows) {
    throw DataError("a table must have one weight for each row, or none");
  }
  const bool writable = table.expendable && cells.type == ElementType::float64;
  return {cells, table.owner,
          writable ? static_cast<double*>(const_cast<void*>(cells.data)) : nullptr};
}

}  // namespace kentron::data
