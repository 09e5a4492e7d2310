#include "io/csv_margins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "data/texts.hpp"
#include "io/csv_number.hpp"
#include "io/csv_sample.hpp"

namespace kentron::io {
namespace {

/// As spreadsheets label such a row, in the languages of most of their users.
bool names_a_total(std::string_view text) {
  constexpr auto kLabels = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "summe", "gesamt", "ergebnis", "gesamtergebnis",
       "total général", "total general", "total geral", "totale", "totaal", "Итого", "合计", "总计",
       "合計"});
  if (text.ends_with(':')) text.remove_suffix(1);
  return std::count(kLabels.begin(), kLabels.end(), data::lower_case(text)) > 0;
}

bool is_dashes(const Cell& cell) {
  return is_filled(cell) && cell.text.find_first_not_of('-') == std::string_view::npos;
}

std::size_t last_filled_byte(std::string_view text, char delimiter) {
  return text.find_last_not_of(std::string{' ', '\t', '\r', '\n', delimiter});
}

/// Whether the word starts anywhere from `first` up to `end`.
bool occurs(std::string_view word, Spot first, std::size_t end) {
  for (std::size_t at = first.offset; at < end; at += kBlockBytes) {
    const std::size_t stop = std::min(at + kBlockBytes, end) + word.size() - 1;
    if (Passage::of(*first.part, at, stop).text.find(word) != std::string_view::npos) return true;
  }
  return false;
}

/// The last record that is not empty, if it is one line long and has others above it.
std::optional<Record> last_record(std::string_view text, char delimiter) {
  const std::size_t last = last_filled_byte(text, delimiter);
  const std::size_t start = text.find_last_of("\r\n", last) + 1;
  if (last == std::string_view::npos || start == 0) return std::nullopt;
  Record record;
  const bool is_whole = RecordReader(text.substr(start), delimiter).next(record) &&
                        record.bad_quote == nullptr &&
                        std::count(record.text.begin(), record.text.end(), '"') % 2 == 0;
  return is_whole ? std::optional(record) : std::nullopt;
}

bool is_prose(const Record& record) {
  const Cell& first = record.cells[0];
  return record.filled_width() == 1 && is_text(first) && first.text.find(' ') < first.text.size();
}

/// Whether `test` holds for each record from `first` up to `end`. It stops at one that fails.
template <class Test>
bool all_records(Spot first, std::size_t end, char delimiter, const Test& test) {
  for (std::size_t at = first.offset, size = kBlockBytes; at < end;) {
    const Passage block = Passage::of(*first.part, at, std::min(at + size, end));
    RecordReader reader(block.text, delimiter);
    for (Record record; reader.next(record);) {
      const std::size_t next = block.spot(reader.position()).offset;
      if (next == block.end() && next < end) break;  // it may go on in the next block
      if (!test(record)) return false;
      at = next;
    }
    if (block.end() == end) break;
    if (at == block.start.offset) size *= 2;
  }
  return true;
}

/// Whether each number of `totals` is the sum of those above. Other rows fail within a few lines.
bool adds_up(const Record& totals, Spot first, std::size_t end, char delimiter, char decimal) {
  constexpr std::size_t kLeastRows = 5;
  struct Sum {
    std::size_t cell;
    double total;
    double so_far = 0;
  };
  std::vector<Sum> sums;
  for (std::size_t j = 0; j < totals.cells.size(); ++j) {
    if (!is_number(totals.cells[j])) continue;
    const auto total = parse_amount(totals.cells[j].text, decimal);
    if (!total) return false;
    sums.push_back({j, total->value});
  }
  std::size_t rows = 0;
  const auto add = [&](const Record& record) {
    ++rows;
    for (auto& [cell, total, so_far] : sums) {
      if (cell >= record.cells.size()) continue;
      const double part = parse_amount(record.cells[cell].text, decimal).value_or(Amount()).value;
      so_far += part;
      if (std::abs(part) >= std::abs(total) || std::abs(so_far) > 2 * std::abs(total)) return false;
    }
    return true;
  };
  return all_records(first, end, delimiter, add) && rows >= kLeastRows &&
         std::ranges::all_of(
             sums, [](const Sum& sum) { return data::is_total_of(sum.total, sum.so_far); });
}

}  // namespace

bool starts_with_units(std::span<const Record> records) {
  if (records.size() < 2 || count_cells(records[0], is_number) > 0) return false;
  const std::size_t dashes = count_cells(records[0], is_dashes);
  if (dashes > 1 && dashes == count_cells(records[0], is_filled)) return true;
  std::set<std::string_view> units;
  for (std::size_t j = 0; j < records[0].cells.size(); ++j) {
    const Cell& cell = records[0].cells[j];
    if (!is_text(cell)) continue;
    const Below below(records, j);
    if (below.repeats_first || (below.words > 0 && below.numbers > 0)) return false;
    if (below.numbers > 0) units.insert(cell.text);
  }
  // One word, even in several columns, may as well be a slip or a way to say "missing".
  return units.size() > 1;
}

Passage tail_of(Spot body, char delimiter) {
  const std::size_t end = body.part->bytes.size();
  // A spreadsheet may add a million empty rows.
  for (std::size_t size = kBlockBytes;; size *= 2) {
    Passage tail = Passage::of(*body.part, end - std::min(size, end - body.offset), end);
    const std::size_t filled = last_filled_byte(tail.text, delimiter) + 1;
    if (tail.start.offset == body.offset || filled > kBlockBytes / 2) return tail;
  }
}

std::string_view find_footnotes(std::string_view body, char delimiter) {
  std::string_view notes;
  for (auto line = last_record(body, delimiter); line && is_prose(*line);) {
    const char* const start = line->text.data();
    line = last_record({body.data(), start}, delimiter);
    const bool is_set_off = line && !after_line({line->text.end(), start}).empty();
    if (is_set_off) notes = {start, body.end()};
  }
  return notes;
}

std::string_view find_totals(Spot body, const Passage& tail, char delimiter) {
  const auto row = last_record(tail.text, delimiter);
  if (!row || count_cells(*row, is_text) > 1 || count_cells(*row, is_number) == 0) return {};
  if (count_cells(*row, is_text) == 0) {
    const std::size_t end = tail.spot(row->text.data()).offset;
    const auto is_sum = [&](char decimal) { return adds_up(*row, body, end, delimiter, decimal); };
    return is_sum('.') || is_sum(',') ? row->text : std::string_view();
  }
  const std::string_view label =
      std::find_if(row->cells.begin(), row->cells.end(), is_filled)->text;
  // A label that other rows have too is a category.
  const bool is_total =
      names_a_total(label) && !occurs(label, body, tail.spot(label.data()).offset);
  return is_total ? row->text : std::string_view();
}

}  // namespace kentron::io
