#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "kentron/table.hpp"

namespace kentron::data {

constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

/// A matrix, with whatever keeps its memory alive: a buffer or a mapped file.
struct Rows {
  /// The values are left unset, so that the threads that fill them also fault their pages in.
  static Rows allocate(std::size_t rows, std::size_t columns);
  /// A table that breaks the rules of its type is a DataError.
  static Rows of(const Table& table);

  MatrixView view;
  std::shared_ptr<const void> owner;
  /// The values, if they may be overwritten; otherwise null.
  double* writable = nullptr;
};

inline double value_at(const MatrixView& view, std::size_t row, std::size_t column) {
  const std::size_t index = row * view.columns + column;
  return view.type == ElementType::float32 ? static_cast<const float*>(view.data)[index]
                                           : static_cast<const double*>(view.data)[index];
}

/// What a cell of a text column holds, checked against the number of its values.
inline std::size_t index_in(double cell, std::size_t values) {
  if (cell >= 0 && cell < static_cast<double>(values)) return static_cast<std::int64_t>(cell);
  throw DataError("a cell of a text column is not the index of one of its values");
}

}  // namespace kentron::data
