#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "base/buffer.hpp"
#include "kentron/errors.hpp"

namespace kentron::uses {

/// A run of columns.
struct Subspace {
  std::size_t first = 0;
  std::size_t width = 0;
};

inline void require_dense_host_rows(const MatrixView& rows) {
  if (rows.sparse() || rows.location != MatrixView::host) {
    throw DataError("a quantizer takes only dense rows in host memory");
  }
}

/// A copy of one sub-space of the rows `row_at(0)` to `row_at(count - 1)`.
template <class RowAt>
OwnedRows gather(const MatrixView& rows, Subspace subspace, std::size_t count, RowAt row_at) {
  OwnedRows part(rows.type, count, subspace.width);
  with_values(rows, [&]<class T>(const T* values) {
    const auto copy = [&, to = static_cast<T*>(part.row(0)), from = values + subspace.first,
                       stride = rows.columns](auto width) {
      for (std::size_t i = 0; i < count; ++i) {
        std::copy_n(from + row_at(i) * stride, std::size_t{width}, to + i * width);
      }
    };
    // For the usual narrow widths, a call to copy each row would take as long as labeling it.
    if (subspace.width == 1) return copy(std::integral_constant<std::size_t, 1>());
    if (subspace.width == 2) return copy(std::integral_constant<std::size_t, 2>());
    if (subspace.width == 4) return copy(std::integral_constant<std::size_t, 4>());
    if (subspace.width == 8) return copy(std::integral_constant<std::size_t, 8>());
    copy(subspace.width);
  });
  return part;
}

}  // namespace kentron::uses
