#include "io/csv_top.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "data/dates.hpp"
#include "io/csv_number.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

/// The cells of the first record, mainly over the columns that hold numbers below it.
struct FirstRow {
  explicit FirstRow(Records records) {
    const std::vector<Cell>& cells = records[0].cells;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const Below below(records, j);
      fractions_below |= below.has_fractions;
      if (below.numbers <= below.words) {
        if (!is_text(cells[j])) continue;
        values_less_names += below.repeats_first || data::looks_like_date(cells[j].text) ? 1 : -1;
        continue;
      }
      const bool needs_quotes = cells[j].text.find_first_of(", ") != std::string_view::npos;
      if (is_text(cells[j]) || (cells[j].quoted && !below.has_quotes && !needs_quotes)) {
        ++names;
      } else if (is_number(cells[j])) {
        numbers.push_back(cells[j].text);
      }
    }
  }

  /// Whether the numbers are 0, 1, 2, as pandas names columns, or are one year after another.
  [[nodiscard]] bool counts_up() const {
    double first = 0;
    if (numbers.size() < (fractions_below ? 2 : 3) || !parse_number(numbers[0], '.', first)) {
      return false;
    }
    if (first != 0 && (first < 1800 || first > 2200)) return false;
    for (std::size_t j = 0; j < numbers.size(); ++j) {
      if (numbers[j] != std::to_string(static_cast<std::size_t>(first) + j)) return false;
    }
    return true;
  }

  std::size_t names = 0;
  std::vector<std::string_view> numbers;
  bool fractions_below = false;
  /// Over the other columns: the words that are found below them too, less those that are not.
  std::ptrdiff_t values_less_names = 0;
};

}  // namespace

bool is_title(Records records, const Sample& sample) {
  if (records.size() < 2) return false;
  const Record& first = records[0];
  if (!is_text(*std::find_if(first.cells.begin(), first.cells.end() - 1, is_filled))) return false;
  if (!sample.fits(first)) return true;
  const Record& second = records[1];
  const std::size_t filled = count_cells(first, is_filled);
  if (filled == 1 && first.filled_width() < sample.width) return true;
  const bool header_follows = count_cells(second, is_text) == count_cells(second, is_filled);
  // In a table without numbers, every row is all words.
  const bool fuller_follows =
      sample.digits_in_numbers > 0 && filled < count_cells(second, is_filled);
  return header_follows && (is_comment(first) || fuller_follows);
}

bool is_short_header(Records records, const Sample& sample) {
  const Record& first = records[0];
  const std::size_t size = first.cells.size();
  if (records.size() < 3 || size + 1 != sample.usual_size || is_comment(first) ||
      count_cells(first, is_text) < size) {
    return false;
  }
  // Bare words could as well be a title above a header.
  const bool is_quoted = std::ranges::all_of(first.cells, &Cell::quoted);
  if (count_cells(records[1], is_number) == 0 || (size == 1 && !is_quoted)) return false;
  std::set<std::string_view> row_names;
  for (const Record& row : records.subspan(1)) {
    const Cell& name = row.cells[0];
    const bool is_name =
        name.quoted || is_text(name) || name.text == std::to_string(row_names.size() + 1);
    if (!is_name || !row_names.insert(name.text).second) return false;
  }
  return true;
}

bool starts_with_header(const Passage& text, Records records) {
  const FirstRow row(records);
  if (row.numbers.empty()) {
    return row.names > 0 || (count_cells(records[0], is_number) == 0 &&
                             count_cells(records[0], is_text) > 0 && row.values_less_names <= 0);
  }
  if (row.names == 0 && !row.counts_up()) return false;
  throw DataError(
      fmt::format("{} ({}) could be column names or data; say which with --header or "
                  "--no-header",
                  text.spot(records[0].text.data()).name(), excerpt(records[0].text)));
}

void refuse_title_without_header(const Passage& text, const Record& title, const Sample& sample) {
  const Spot spot = text.spot(title.text.data());
  const bool one_column = title.cells.size() == 1 && sample.width > 1;
  throw DataError(fmt::format(
      "{} ({}) does not name the {} columns below it; if it is a title, use --skip {}{}",
      spot.name(), excerpt(title.text), sample.width, spot.line(),
      one_column ? "; if the file has one column, use --delimiter ';'" : ""));
}

}  // namespace kentron::io
