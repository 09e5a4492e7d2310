#include "io/csv_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <unordered_set>

#include "data/texts.hpp"
#include "io/parts.hpp"
#include "io/text.hpp"

namespace kentron::io {

CsvText::CsvText(std::vector<Part> parts, const CsvOptions& options, const Memory& memory)
    : parts_(decode(std::move(parts), options.encoding, memory)),
      layouts_(find_layouts(parts_, options, memory)) {
  gather_notes();
  name_columns();
  find_chunks(memory);
}

void CsvText::gather_notes() {
  constexpr std::size_t kMostParts = 3;
  std::size_t parts = 0;
  for (const CsvLayout& layout : layouts_) {
    if (layout.notes.empty() || ++parts > kMostParts) continue;
    notes_.insert(notes_.end(), layout.notes.begin(), layout.notes.end());
  }
  if (parts <= kMostParts) return;
  notes_.push_back(fmt::format("titles, units, totals or notes are skipped in {} too",
                               data::counted(parts - kMostParts, "further part")));
}

void CsvText::name_columns() {
  std::set<std::size_t> filled;
  for (CsvLayout& layout : layouts_) {
    const std::vector<std::size_t> cells = std::move(layout.filled);
    filled.insert(cells.begin(), cells.end());
  }
  cell_of_column_.assign(filled.begin(), filled.end());
  width_ = cell_of_column_.back() + 1;
  header_.in_file = layouts_[0].has_header();

  const std::vector<std::string>& given = layouts_[0].names;
  std::unordered_set<std::string> taken;
  std::map<std::string, std::size_t> repeats;
  bool has_nameless = false;
  for (std::size_t j = 0; j < width_; ++j) {
    if (!filled.contains(j)) {
      gaps_.push_back(j);
      continue;
    }
    const bool named = j < given.size() && !given[j].empty();
    const std::string base = named ? given[j] : data::default_name(j);
    std::string name = base;
    while (!taken.insert(name).second) name = fmt::format("{}_{}", base, ++repeats[base] + 1);
    if (header_.in_file && !named && !std::exchange(has_nameless, true)) {
      notes_.push_back(
          j == 0 ? "the first column has no name; if it numbers the rows, use --ignore column1"
                 : fmt::format("column {} has values but no name, and is called {}", j + 1, name));
    }
    header_.names.push_back(name);
  }
}

void CsvText::find_chunks(const Memory& memory) {
  const CsvCutter cutter(memory, total_bytes(parts_), width_);
  window_bytes_ = cutter.window_bytes;
  const auto add = [&](std::span<const Passage> chunks) {
    for (const Passage& chunk : chunks) {
      chunks_.push_back({chunk.start, chunk.end()});
      has_quotes_ = has_quotes_ || chunk.text.find('"') != std::string_view::npos;
    }
  };
  for (const CsvLayout& layout : layouts_) {
    cutter.for_each_window(layout.body, layout.body_end, layout.delimiter, add);
  }
}

Passage CsvText::chunk(std::size_t index) const {
  const auto& [start, end] = chunks_[index];
  return Passage::of(*start.part, start.offset, end);
}

void CsvText::for_each_window(const std::function<void(const CsvWindow&)>& work) const {
  for (std::size_t i = 0; i < chunks_.size();) {
    CsvWindow window{i};
    std::size_t room = window_bytes_;
    // The chunks of one part share a mapping. A window has one chunk at least.
    for (std::size_t parts = 0; i < chunks_.size() && parts < kMostMappedParts; ++parts) {
      const Spot start = chunks_[i].start;
      if (parts > 0 && chunks_[i].end - start.offset > room) break;
      const std::size_t stop = std::max(start.offset + room, chunks_[i].end);
      const Passage text = Passage::of(*start.part, start.offset, stop);
      for (; i < chunks_.size() && chunks_[i].start.part == start.part && chunks_[i].end <= stop;
           ++i) {
        const std::size_t offset = chunks_[i].start.offset;
        window.chunks.push_back(
            text.within(text.text.substr(offset - start.offset, chunks_[i].end - offset)));
      }
      room -= std::min(room, window.chunks.back().end() - start.offset);
    }
    work(window);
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

std::string CsvText::place_of(Spot cell, std::size_t column) const {
  return fmt::format("{}, column '{}'", cell.name(), excerpt(header_.names[column]));
}

void CsvText::check_shape(const Passage& chunk, const Record& record) const {
  if (record.bad_quote != nullptr) refuse_bad_quote(chunk, record);
  check_size(chunk, record);
  if (record.cells.size() < width_ || record.filled_width() > width_) {
    const std::size_t count = record.cells.size();
    throw DataError(fmt::format("{} has {} cell{}, but the table has {}; it reads '{}'",
                                chunk.spot(record.text.data()).name(), count, count == 1 ? "" : "s",
                                width_, excerpt(record.text)));
  }
  for (const std::size_t gap : gaps_) {
    if (record.cells[gap].text.empty()) continue;
    throw DataError(
        fmt::format("{}: cell {} has a value, but its column has no name and is "
                    "empty in the rows of the usual length",
                    chunk.spot(record.text.data()).name(), gap + 1));
  }
}

}  // namespace kentron::io
