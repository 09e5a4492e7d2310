#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "io/passage.hpp"

namespace kentron::io {

/// Cuts a text of any length between records.
struct CsvCutter {
  /// For so many bytes of text, with so many cells in a record.
  CsvCutter(const Memory& memory, std::size_t bytes, std::size_t width);

  /// Calls `work` with the chunks of each window, from a record's start up to `end`.
  void for_each_window(Spot start, std::size_t end, char delimiter,
                       const std::function<void(std::span<const Passage>)>& work) const;

  std::size_t window_bytes;
  std::size_t chunk_bytes;
};

/// Calls `work` with each index below `count`, on all threads. If several calls throw, the error
/// that comes out is the first in the file.
void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace kentron::io
