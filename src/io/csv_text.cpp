#include "io/csv_text.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>

#include "io/text.hpp"

namespace kentron::io {

/// Each chunk keeps its own lists for each column, so wide tables get longer chunks.
constexpr std::size_t kLeastBytesPerColumn = 256;

CsvText::CsvText(Bytes bytes, const CsvOptions& options)
    : bytes_(decode(std::move(bytes), options.encoding)),
      layout_(find_layout(bytes_.view, options)),
      width_(layout_.cell_of_column.back() + 1),
      chunks_(cut_into_chunks(layout_.body, layout_.delimiter,
                              std::max(kChunkBytes, kLeastBytesPerColumn * width_))) {
  const auto& cells = layout_.cell_of_column;
  for (std::size_t j = 0; j < width_; ++j) {
    if (!std::binary_search(cells.begin(), cells.end(), j)) gaps_.push_back(j);
  }
}

void CsvText::for_each_chunk(const std::function<void(std::size_t)>& work) const {
  std::vector<std::exception_ptr> failures(chunks_.size());
  std::atomic<std::size_t> known_failure = chunks_.size();
  tbb::parallel_for(std::size_t{0}, chunks_.size(), [&](std::size_t chunk) {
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

std::size_t CsvText::most_rows(std::string_view chunk) const {
  // Counts the last byte of each line break, in runs short enough for byte-wide vector sums.
  const auto is = [chunk](std::size_t i, char byte) -> std::uint8_t {
    return chunk[i] == byte ? 1 : 0;
  };
  std::size_t lines = 1;
  for (std::size_t i = 0; i + 1 < chunk.size();) {
    std::uint8_t count = 0;
    for (const std::size_t stop = std::min(i + 192, chunk.size() - 1); i < stop; ++i) {
      count += is(i, '\n') | (is(i, '\r') & ~is(i + 1, '\n'));
    }
    lines += count;
  }
  return std::min(lines, (chunk.size() + 1) / width_);
}

std::string CsvText::place_of(std::string_view cell, std::size_t column) const {
  return fmt::format("line {}, column '{}'", line_of(text(), cell.data()),
                     excerpt(layout_.header.names[column]));
}

void CsvText::check_shape(const Record& record) const {
  if (record.bad_quote != nullptr) refuse_bad_quote(text(), record);
  check_size(text(), record);
  if (record.cells.size() < width_ || record.filled_width() > width_) {
    const std::size_t count = record.cells.size();
    throw DataError(fmt::format("line {} has {} cell{}, but the table has {}; it reads '{}'",
                                line_of(text(), record.text.data()), count, count == 1 ? "" : "s",
                                width_, excerpt(record.text)));
  }
  for (const std::size_t gap : gaps_) {
    if (record.cells[gap].text.empty()) continue;
    throw DataError(
        fmt::format("line {}: cell {} has a value, but its column has no name and is "
                    "empty in the rows of the usual length",
                    line_of(text(), record.text.data()), gap + 1));
  }
}

}  // namespace kentron::io
