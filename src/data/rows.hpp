#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "kentron/matrix.hpp"

namespace kentron::data {

/// A matrix, with whatever keeps its memory alive: a buffer or a mapped file.
struct Rows {
  /// The values are left unset, so that the threads that fill them also fault their pages in.
  static Rows allocate(std::size_t rows, std::size_t columns);

  MatrixView view;
  std::shared_ptr<const void> owner;
  /// The values, if they came from `allocate`; otherwise null.
  double* writable = nullptr;
};

inline double value_at(const MatrixView& view, std::size_t row, std::size_t column) {
  const std::size_t index = row * view.columns + column;
  return view.type == ElementType::float32 ? static_cast<const float*>(view.data)[index]
                                           : static_cast<const double*>(view.data)[index];
}

/// These columns, in this order. Asking for all of them copies nothing.
Rows select_columns(const Rows& rows, std::span<const std::size_t> columns);

Matrix to_matrix(const MatrixView& view);

}  // namespace kentron::data
