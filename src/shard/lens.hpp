#pragma once

#include <cstddef>
#include <vector>

#include "base/buffer.hpp"
#include "simd/exact.hpp"

namespace kentron {

/// Shows rows as the metric sees them. A copy of long rows at unit length would take as much memory
/// as they do, so they are brought there only where they are needed.
class Lens {
 public:
  /// Unless `to_unit_length`, rows are shown as they are.
  Lens(bool to_unit_length, std::size_t workers) : scratch_(to_unit_length ? workers : 0) {}

  [[nodiscard]] bool to_unit_length() const { return !scratch_.empty(); }

  /// It holds until the worker's next call. The rows have been checked.
  MatrixView all(const MatrixView& rows, std::size_t worker) {
    if (!to_unit_length()) return rows;
    const MatrixView seen = room_for(rows, worker);
    simd::normalize(rows, rows.type, const_cast<void*>(seen.data));
    return seen;
  }

  /// As `all`, but only the rows `row_of(entry)` for the entries of `list` may be read.
  template <class List, class RowOf>
  MatrixView some(const MatrixView& rows, std::size_t worker, const List& list,
                  const RowOf& row_of) {
    if (!to_unit_length() || list.empty()) return rows;
    const MatrixView seen = room_for(rows, worker);
    for (std::size_t i = 0, count = 0; i < list.size(); i += count) {
      const std::size_t first = row_of(list[i]);
      count = 1;
      while (i + count < list.size() && row_of(list[i + count]) == first + count) ++count;
      if (i + count < list.size()) __builtin_prefetch(rows.slice(row_of(list[i + count]), 1).data);
      simd::normalize(rows.slice(first, count), rows.type,
                      const_cast<void*>(seen.slice(first, 1).data));
    }
    return seen;
  }

 private:
  MatrixView room_for(MatrixView rows, std::size_t worker) {
    rows.data = scratch_[worker].reserve(rows.rows * rows.row_bytes());
    return rows;
  }

  std::vector<Buffer<std::byte>> scratch_;
};

}  // namespace kentron
