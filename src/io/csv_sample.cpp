#include "io/csv_sample.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "data/statistics.hpp"
#include "data/texts.hpp"
#include "io/csv_cutter.hpp"
#include "io/csv_number.hpp"
#include "io/limits.hpp"

namespace kentron::io {
namespace {

/// Strikes the cells that the record fills from the list. False if there are none.
bool strike_filled(std::vector<std::size_t>& empty, const Record& record) {
  const auto fills = [&](std::size_t j) {
    return j < record.cells.size() && is_filled(record.cells[j]);
  };
  return std::erase_if(empty, fills) > 0;
}

bool holds_several_numbers(const Cell& cell) {
  Record parts;
  RecordReader(cell.text, kAlignedBlanks).next(parts);
  return !is_number(cell) && count_cells(parts, is_number) > 1;
}

/// Whether the blanks are inside the cells of the other sample, as in Customer 1,34. To part
/// columns they must suit more rows, or as many and free numbers that the other runs together.
bool are_phrases(const Sample& blanks, const Sample& other) {
  if (blanks.digits_in_numbers == 0) return true;
  if (other.usual_size == 1) return false;
  if (blanks.digits_in_numbers <= other.digits_in_numbers) return true;
  if (blanks.regular_records != other.regular_records)
    return blanks.regular_records < other.regular_records;
  return std::none_of(other.records.begin(), other.records.end(), [](const Record& record) {
    return count_cells(record, holds_several_numbers) > 0;
  });
}

}  // namespace

bool is_filled(const Cell& cell) { return !cell.text.empty(); }
bool is_number(const Cell& cell) { return looks_numeric(cell.text); }
bool is_text(const Cell& cell) { return !is_number(cell) && !is_missing(cell.text); }
bool is_comment(const Record& record) { return record.cells[0].text.starts_with('#'); }

std::size_t count_cells(const Record& record, bool (*test)(const Cell&)) {
  return std::count_if(record.cells.begin(), record.cells.end(), test);
}

Below::Below(std::span<const Record> records, std::size_t column) {
  for (const Record& record : records.subspan(1)) {
    if (column >= record.cells.size()) continue;
    const Cell& cell = record.cells[column];
    if (is_number(cell)) {
      ++numbers;
      has_fractions |= cell.text.find_first_of(".,") < cell.text.size();
    } else if (!is_missing(cell.text)) {
      ++words;
    }
    has_quotes |= cell.quoted;
    // A header comes again where files were joined.
    repeats_first |= cell.text == records[0].cells[column].text && record.text != records[0].text;
  }
}

Sample Sample::of(std::string_view text, std::optional<char> delimiter) {
  if (delimiter) return {text, *delimiter};
  const auto merit = [](const Sample& sample) {
    return std::tuple(sample.usual_size > 1, sample.digits_in_numbers, sample.regular_records);
  };
  Sample best(text, ',');
  for (const char candidate : {';', '\t', '|', kAlignedBlanks}) {
    Sample other(text, candidate);
    const bool splits_phrases = candidate == kAlignedBlanks && are_phrases(other, best);
    if (other.usual_size > 1 && !splits_phrases && merit(other) > merit(best)) {
      best = std::move(other);
    }
  }
  return best;
}

Sample::Sample(std::string_view text, char delimiter_to_try, std::size_t most_records)
    : delimiter(delimiter_to_try) {
  RecordReader reader(text, delimiter);
  std::map<std::size_t, std::size_t> votes;
  for (Record record; records.size() < most_records && reader.next(record);) {
    records.push_back(record);
    // Rows of data outvote titles, and an earlier row wins a tie.
    const std::size_t size = record.cells.size();
    votes[size] += count_cells(record, is_number) > 0 && !is_comment(record) ? most_records : 1;
    if (votes[size] > votes[usual_size]) usual_size = size;
    const bool is_enough =
        records.size() >= 8 && reader.position() > text.data() + std::min(kChunkBytes, text.size());
    if (is_enough || size > kMostColumns || record.text.size() > kMostRowBytes) break;
  }
  rest = text.substr(reader.position() - text.data());
  for (const Record& record : records) {
    if (record.cells.size() != usual_size || record.bad_quote != nullptr) continue;
    ++regular_records;
    width = std::max(width, record.filled_width());
    for (const Cell& cell : record.cells) {
      if (!is_number(cell)) continue;
      digits_in_numbers += std::count_if(cell.text.begin(), cell.text.end(), data::is_digit);
    }
  }
}

void Sample::add_late_values(std::size_t titles, const Passage& head, const Memory& memory) {
  std::vector<std::size_t> empty = data::all_positions(usual_size);
  for (const Record& record : std::span(records).subspan(titles)) strike_filled(empty, record);
  if (empty.empty()) return;
  const auto search = [&](std::span<const Passage> chunks) {
    if (empty.empty()) return;
    std::vector<std::vector<Passage>> finds(chunks.size());
    for_each_chunk(chunks.size(), [&](std::size_t i) {
      std::vector<std::size_t> still_empty = empty;
      RecordReader reader(chunks[i].text, delimiter);
      for (Record record; reader.next(record);) {
        if (record.cells.size() == usual_size && strike_filled(still_empty, record)) {
          finds[i].push_back(chunks[i].within(record.text));
        }
      }
    });
    for (const auto& of_chunk : finds) {
      for (const Passage& find : of_chunk) {
        Record record;
        RecordReader(late[find.start.offset] = find.text, delimiter).next(record);
        if (strike_filled(empty, record)) {
          width = std::max(width, record.filled_width());
          records.push_back(std::move(record));
        } else {
          late.erase(find.start.offset);
        }
      }
    }
  };
  const std::size_t end = head.start.part->bytes.size();
  CsvCutter(memory, end, 1).for_each_window(head.spot(rest.data()), end, delimiter, search);
}

std::size_t Sample::count_before(const Passage& head, std::size_t offset) const {
  const auto is_before = [&](const Record& record) {
    return head.spot(record.text.data()).offset < offset;
  };
  return std::count_if(records.begin(), records.end() - std::ssize(late), is_before) +
         std::distance(late.begin(), late.lower_bound(offset));
}

}  // namespace kentron::io
