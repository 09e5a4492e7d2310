#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.hpp"

namespace kentron {

/// Sparse rows without the columns that none of them uses. Hashed features leave most unused, and
/// centers are dense.
class UsedColumns {
 public:
  explicit UsedColumns(const MatrixView& rows);

  /// They borrow the values of the given ones, and have at least one column.
  [[nodiscard]] const MatrixView& rows() const { return rows_; }
  /// Where each column is in the given rows.
  [[nodiscard]] const std::vector<std::int32_t>& columns() const { return columns_; }

  /// Centers of `rows()`, with zeros in the other columns of `width`.
  [[nodiscard]] Matrix widened(const Matrix& centers, std::size_t width) const;

 private:
  MatrixView rows_;
  std::vector<std::int32_t> columns_;
  Buffer<std::int32_t> places_;
};

}  // namespace kentron
