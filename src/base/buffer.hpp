#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "kentron/matrix.hpp"

namespace kentron {

/// Asks for large pages: faulting in small ones takes longer than a pass over the rows.
void advise_large_pages(void* memory, std::size_t bytes);

/// Uninitialized memory, to be released by `std::free`. One vector's worth beyond its end may be
/// read.
void* allocate_padded(std::size_t bytes);

/// An uninitialized array. Pages that are never written cost nothing, and those that are written
/// are first touched by the thread that uses them.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : size_(size), memory_(allocate_padded(size * sizeof(T))) {
    void* start = memory_.get();
    std::size_t room = size * sizeof(T) + kAlignment;
    values_ = static_cast<T*>(std::align(kAlignment, size * sizeof(T), start, room));
  }

  /// Room for `size` values. The old ones may be lost.
  T* reserve(std::size_t size) {
    if (size > size_ || !memory_) *this = Buffer(size);
    return values_;
  }

  [[nodiscard]] T* data() const { return values_; }
  T& operator[](std::size_t i) const { return values_[i]; }

 private:
  static constexpr std::size_t kAlignment = 64;
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::size_t size_ = 0;
  std::unique_ptr<void, Free> memory_;
  T* values_ = nullptr;
};

/// A vector of zeros on large pages.
template <class T>
std::vector<T> large_vector(std::size_t size) {
  std::vector<T> values;
  values.reserve(size);
  advise_large_pages(values.data(), size * sizeof(T));
  values.resize(size);
  return values;
}

inline Matrix large_matrix(std::size_t rows, std::size_t columns) {
  Matrix matrix(0, columns);
  matrix.values = large_vector<double>(rows * columns);
  matrix.rows = rows;
  return matrix;
}

/// The values that dense or sparse rows store, as one long row.
inline MatrixView stored_values(const MatrixView& rows) {
  const std::size_t first = rows.sparse() ? rows.row_starts[0] : 0;
  MatrixView values;
  values.data = static_cast<const std::byte*>(rows.data) + first * size_of(rows.type);
  values.type = rows.type;
  values.rows = 1;
  values.columns = rows.sparse() ? rows.row_starts[rows.rows] - first : rows.rows * rows.columns;
  return values;
}

inline std::size_t cells_per_row(const MatrixView& rows) {
  return rows.sparse() ? stored_values(rows).columns / (rows.rows + 1) + 1 : rows.columns;
}

/// Rows of either element type, with the memory of their values.
class OwnedRows {
 public:
  OwnedRows() = default;
  OwnedRows(ElementType type, std::size_t rows, std::size_t columns)
      : bytes_(rows * columns * size_of(type)) {
    view_.data = bytes_.data();
    view_.type = type;
    view_.rows = rows;
    view_.columns = columns;
  }

  /// Sparse rows.
  OwnedRows(ElementType type, std::size_t columns, std::vector<std::int64_t> row_starts,
            std::vector<std::int32_t> indices)
      : OwnedRows(type, 1, indices.size()) {
    row_starts_ = std::move(row_starts);
    indices_ = std::move(indices);
    view_.rows = row_starts_.size() - 1;
    view_.columns = columns;
    view_.row_starts = row_starts_.data();
    view_.indices = indices_.data();
  }

  /// Room for other values in the places of `rows`, whose indices are borrowed.
  static OwnedRows shaped_like(const MatrixView& rows) {
    OwnedRows shaped(rows.type, 1,
                     rows.sparse() ? rows.row_starts[rows.rows] : rows.rows * rows.columns);
    shaped.view_ = rows;
    shaped.view_.data = shaped.bytes_.data();
    return shaped;
  }

  [[nodiscard]] const MatrixView& view() const { return view_; }
  [[nodiscard]] void* row(std::size_t i) const {
    return &bytes_[view_.sparse() ? view_.row_starts[i] * size_of(view_.type)
                                  : i * view_.row_bytes()];
  }

 private:
  Buffer<std::byte> bytes_;
  std::vector<std::int64_t> row_starts_;
  std::vector<std::int32_t> indices_;
  MatrixView view_;
};

/// Calls `work` with a pointer of the rows' own type.
template <class Work>
[[gnu::always_inline]] inline decltype(auto) with_values(const MatrixView& rows, const Work& work) {
  return rows.type == ElementType::float32 ? work(static_cast<const float*>(rows.data))
                                           : work(static_cast<const double*>(rows.data));
}

inline Matrix widened(const MatrixView& rows) {
  Matrix matrix = large_matrix(rows.rows, rows.columns);
  with_values(rows, [&](const auto* values) {
    std::copy_n(values, matrix.values.size(), matrix.values.begin());
  });
  return matrix;
}

/// Appends one row of `rows`, which may be sparse, to `matrix`.
inline void append_row(Matrix& matrix, const MatrixView& rows, std::size_t row) {
  with_values(rows.slice(row, 1), [&](const auto* values) {
    const std::size_t first = matrix.values.size();
    if (!rows.sparse()) {
      matrix.values.insert(matrix.values.end(), values, values + rows.columns);
      return;
    }
    matrix.values.resize(first + rows.columns);
    for (auto at = rows.row_starts[row]; at < rows.row_starts[row + 1]; ++at) {
      matrix.values[first + rows.indices[at]] = values[at];
    }
  });
  ++matrix.rows;
}

}  // namespace kentron
