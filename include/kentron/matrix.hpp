#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kentron {

enum class ElementType { float32, float64 };

constexpr std::size_t size_of(ElementType type) {
  return type == ElementType::float32 ? sizeof(float) : sizeof(double);
}

/// Contiguous rows, one after another, in memory that the caller owns. kentron only reads it.
///
/// With `row_starts`, the rows are sparse (CSR): row i has the values from `row_starts[i]` up to
/// `row_starts[i + 1]`, in the columns that `indices` gives in rising order, and zeros elsewhere.
struct MatrixView {
  static constexpr int host = -1;

  MatrixView() = default;
  MatrixView(const float* values, std::size_t row_count, std::size_t column_count)
      : data(values), type(ElementType::float32), rows(row_count), columns(column_count) {}
  MatrixView(const double* values, std::size_t row_count, std::size_t column_count)
      : data(values), rows(row_count), columns(column_count) {}

  [[nodiscard]] bool sparse() const { return row_starts != nullptr; }
  [[nodiscard]] std::size_t row_bytes() const { return columns * size_of(type); }

  [[nodiscard]] MatrixView slice(std::size_t first, std::size_t count) const {
    MatrixView part = *this;
    if (sparse()) {
      part.row_starts += first;
    } else {
      part.data = static_cast<const std::byte*>(data) + first * row_bytes();
    }
    part.rows = count;
    return part;
  }

  const void* data = nullptr;
  ElementType type = ElementType::float64;
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// The number of the CUDA device whose memory `data` points into, or `host`.
  int location = host;
  const std::int64_t* row_starts = nullptr;
  const std::int32_t* indices = nullptr;
};

/// Rows that own their memory. Centers are held so, whatever the type of the data.
struct Matrix {
  Matrix() = default;
  Matrix(std::size_t row_count, std::size_t column_count)
      : values(row_count * column_count), rows(row_count), columns(column_count) {}

  [[nodiscard]] MatrixView view() const { return {values.data(), rows, columns}; }
  [[nodiscard]] std::span<double> row(std::size_t i) {
    return {values.data() + i * columns, columns};
  }
  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return {values.data() + i * columns, columns};
  }
  void append(std::span<const double> new_row) {
    values.insert(values.end(), new_row.begin(), new_row.end());
    ++rows;
  }
  bool operator==(const Matrix&) const = default;

  std::vector<double> values;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// For each row, the index of its center.
using Labels = std::vector<std::int32_t>;

}  // namespace kentron
