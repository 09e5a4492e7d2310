#pragma once

#include <tbb/parallel_for.h>

#include <functional>

#include "base/paged_rows.hpp"
#include "io/input.hpp"

namespace kentron::io {

/// Rows of numbers in a file.
struct StoredArray {
  /// The narrower type that holds every value.
  ElementType type = ElementType::float32;
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// The values, if they lie as rows of `type`; otherwise empty.
  PagedBytes in_place{};
  /// Fills the window, of either type, with the rows from `first` on.
  std::function<void(std::size_t first, const Window& out)> convert{};
};

/// Calls `fill(i, row)` for each row of the window, on all threads, with a pointer of its type.
template <class Fill>
void fill_rows(const Window& out, const Fill& fill) {
  const auto fill_as = [&](auto* values) {
    constexpr std::size_t kLeastCells = 1 << 15;
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, out.rows.rows, 1 + kLeastCells / out.rows.columns),
                      [&](const Range& rows) {
                        for (std::size_t i = rows.begin(); i < rows.end(); ++i) {
                          fill(i, values + i * out.rows.columns);
                        }
                      });
  };
  out.rows.type == ElementType::float32 ? fill_as(out.values<float>()) : fill_as(out.values());
}

}  // namespace kentron::io
