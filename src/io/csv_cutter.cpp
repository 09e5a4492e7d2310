#include "io/csv_cutter.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "io/csv_cells.hpp"
#include "io/limits.hpp"

namespace kentron::io {
namespace {

/// Two bytes of text can become the eight of a cell.
constexpr std::size_t kCellBytesPerByte = 4;
/// Each chunk keeps its own lists for each column, so wide tables get longer chunks.
constexpr std::size_t kLeastBytesPerColumn = 256;
/// Beyond so many, chunks grow, so that their list does not.
constexpr std::size_t kManyChunks = 1 << 16;

}  // namespace

CsvCutter::CsvCutter(const Memory& memory, std::size_t bytes, std::size_t width)
    : window_bytes(std::max<std::size_t>(
          memory.window_bytes(kCellBytesPerByte * std::max(bytes, kBlockBytes)) / kCellBytesPerByte,
          1)),
      chunk_bytes(std::max(std::min(std::max(kChunkBytes, bytes / kManyChunks), window_bytes / 4),
                           kLeastBytesPerColumn * std::max<std::size_t>(width, 1))) {}

void CsvCutter::for_each_window(Spot start, std::size_t end, char delimiter,
                                const std::function<void(std::span<const Passage>)>& work) const {
  for (std::size_t size = window_bytes; start.offset < end;) {
    const Passage window =
        Passage::of(*start.part, start.offset, std::min(end, start.offset + size));
    std::vector<Passage> chunks;
    for (const std::string_view chunk : cut_into_chunks(window.text, delimiter, chunk_bytes)) {
      chunks.push_back(window.within(chunk));
    }
    // The window may end within a record. One that is too long is refused when it is read.
    const bool is_too_long = chunks.back().text.size() > chunk_bytes + kMostRowBytes;
    if (window.end() < end && !is_too_long) chunks.pop_back();
    if (chunks.empty()) {
      size *= 2;
    } else {
      work(chunks);
      start.offset = chunks.back().end();
    }
  }
}

void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> known_failure = count;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t chunk) {
    if (chunk > known_failure) return;
    try {
      work(chunk);
    } catch (...) {
      failures[chunk] = std::current_exception();
      known_failure = chunk;
    }
  });
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace kentron::io
