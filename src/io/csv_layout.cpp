#include "io/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <unordered_set>

#include "data/dates.hpp"
#include "io/csv_number.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

using Records = std::span<const Record>;

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_text(const Cell& cell) { return !looks_numeric(cell.text) && !is_missing(cell.text); }
bool is_number(const Cell& cell) { return looks_numeric(cell.text); }
bool is_filled(const Cell& cell) { return !cell.text.empty(); }
bool is_comment(const Record& record) { return record.cells[0].text.starts_with('#'); }

std::size_t count_cells(const Record& record, bool (*test)(const Cell&)) {
  return std::count_if(record.cells.begin(), record.cells.end(), test);
}

/// The first records, as one delimiter splits them.
struct Sample {
  Sample(std::string_view text, char delimiter_to_try) : delimiter(delimiter_to_try) {
    constexpr std::size_t kMostRecords = 200;
    constexpr std::ptrdiff_t kMostBytes = 1 << 18;
    RecordReader reader(text, delimiter);
    std::map<std::size_t, std::size_t> votes;
    for (Record record; records.size() < kMostRecords && reader.next(record);) {
      records.push_back(record);
      // Rows of data outvote titles, and an earlier row wins a tie.
      const std::size_t size = record.cells.size();
      votes[size] += count_cells(record, is_number) > 0 && !is_comment(record) ? kMostRecords : 1;
      if (votes[size] > votes[usual_size]) usual_size = size;
      if (records.size() >= 8 && reader.position() - text.data() > kMostBytes) break;
    }
    for (const Record& record : records) {
      if (record.cells.size() != usual_size || record.bad_quote != nullptr) continue;
      ++regular_records;
      width = std::max(width, record.filled_width());
      for (const Cell& cell : record.cells) {
        if (is_number(cell))
          digits_in_numbers += std::count_if(cell.text.begin(), cell.text.end(), is_digit);
      }
    }
  }

  [[nodiscard]] bool fits(const Record& record) const {
    return record.filled_width() <= width && width <= record.cells.size();
  }

  char delimiter;
  std::vector<Record> records;
  std::size_t usual_size = 0;
  /// `usual_size` without trailing empty columns.
  std::size_t width = 0;
  std::size_t regular_records = 0;
  std::size_t digits_in_numbers = 0;
};

/// The right delimiter leaves the most numbers whole: 1,5;2,5 is split at the semicolon.
Sample sample_with_best_delimiter(std::string_view text) {
  const auto merit = [](const Sample& sample) {
    return std::tuple(sample.usual_size > 1, sample.digits_in_numbers, sample.regular_records);
  };
  Sample best(text, ',');
  for (const char delimiter : {';', '\t', '|', kAlignedBlanks}) {
    Sample other(text, delimiter);
    // Blanks occur inside cells too, as in Customer 1,34, so they must also suit as many rows.
    const bool splits_phrases =
        delimiter == kAlignedBlanks &&
        (other.digits_in_numbers == 0 ||
         (best.usual_size > 1 && other.regular_records < best.regular_records));
    if (other.usual_size > 1 && !splits_phrases && merit(other) > merit(best)) {
      best = std::move(other);
    }
  }
  return best;
}

/// The cells of the first record, mainly over the columns that hold numbers below it.
struct FirstRow {
  explicit FirstRow(Records records) {
    const std::vector<Cell>& cells = records[0].cells;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      std::ptrdiff_t numbers_less_words = 0;
      bool any_quoted = records.size() == 1;
      bool recurs = false;
      for (const Record& record : records.subspan(1)) {
        if (j >= record.cells.size()) continue;
        const Cell& cell = record.cells[j];
        numbers_less_words += is_number(cell) ? 1 : is_text(cell) ? -1 : 0;
        any_quoted |= cell.quoted;
        // A header comes again where files were joined.
        recurs |= cell.text == cells[j].text && record.text != records[0].text;
        fractions_below |= is_number(cell) && cell.text.find_first_of(".,") < cell.text.size();
      }
      if (numbers_less_words <= 0) {
        if (is_text(cells[j]))
          values_less_names += recurs || data::looks_like_date(cells[j].text) ? 1 : -1;
        continue;
      }
      const bool needs_quotes = cells[j].text.find_first_of(", ") != std::string_view::npos;
      if (is_text(cells[j]) || (cells[j].quoted && !any_quoted && !needs_quotes)) {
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

/// Whether the first record stands above the table. A row of numbers never does.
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

bool starts_with_header(std::string_view text, Records records) {
  const FirstRow row(records);
  if (row.numbers.empty()) {
    return row.names > 0 || (count_cells(records[0], is_number) == 0 &&
                             count_cells(records[0], is_text) > 0 && row.values_less_names <= 0);
  }
  if (row.names == 0 && !row.counts_up()) return false;
  throw DataError(
      fmt::format("line {} ({}) could be column names or data; say which with --header or "
                  "--no-header",
                  line_of(text, records[0].text.data()), excerpt(records[0].text)));
}

/// A header with too few or too many cells must not pass for a title.
[[noreturn]] void refuse_title_without_header(std::string_view text, const Record& title,
                                              const Sample& sample) {
  const std::size_t line = line_of(text, title.text.data());
  const bool one_column = title.cells.size() == 1 && sample.width > 1;
  throw DataError(fmt::format(
      "line {} ({}) does not name the {} columns below it; if it is a title, use --skip {}{}", line,
      excerpt(title.text), sample.width, line,
      one_column ? "; if the file has one column, use --delimiter ';'" : ""));
}

void name_columns(CsvLayout& layout, Records records, std::size_t width) {
  std::unordered_set<std::string> taken;
  std::map<std::string, std::size_t> repeats;
  for (std::size_t j = 0; j < width; ++j) {
    const auto has_value = [j](const Record& r) {
      return j < r.cells.size() && is_filled(r.cells[j]);
    };
    if (std::none_of(records.begin(), records.end(), has_value)) continue;
    const bool named = layout.header.in_file && has_value(records[0]);
    const std::string base = named ? records[0].cells[j].value() : data::default_name(j);
    std::string name = base;
    while (!taken.insert(name).second) name = fmt::format("{}_{}", base, ++repeats[base] + 1);
    if (layout.header.in_file && !named && j == 0) {
      layout.notes.emplace_back(
          "the first column has no name; if it numbers the rows, use --ignore column1");
    }
    layout.header.names.push_back(name);
    layout.cell_of_column.push_back(j);
  }
}

}  // namespace

CsvLayout find_layout(std::string_view text, const CsvOptions& options) {
  std::string_view table = text;
  if (table.starts_with("\xEF\xBB\xBF")) table.remove_prefix(3);
  std::optional<char> delimiter = options.delimiter;
  const std::size_t first_line = std::min(table.find_first_of("\r\n"), table.size());
  const bool has_sep_line = table.starts_with("sep=") && first_line == 5;
  if (has_sep_line && !delimiter) delimiter = table[4];
  const std::size_t skip = std::max<std::size_t>(options.skip.value_or(0), has_sep_line ? 1 : 0);
  for (std::size_t i = 0; i < skip && !table.empty(); ++i) table = after_line(table);

  const Sample sample = delimiter ? Sample(table, *delimiter) : sample_with_best_delimiter(table);
  if (sample.records.empty()) throw DataError("there are no rows");
  std::size_t titles = 0;
  while (!options.skip && is_title(Records(sample.records).subspan(titles), sample)) ++titles;
  const Records records = Records(sample.records).subspan(titles);
  const Record& first = records[0];

  CsvLayout layout;
  layout.delimiter = sample.delimiter;
  layout.header.in_file = options.header ? *options.header : starts_with_header(text, records);
  if (titles > 0) {
    const Record& title = sample.records[titles - 1];
    const bool names_follow = layout.header.in_file && count_cells(first, is_text) > 0;
    if (!names_follow && !is_comment(title)) refuse_title_without_header(text, title, sample);
    layout.notes.push_back(fmt::format("the table starts on line {}; what is above it was skipped",
                                       line_of(text, first.text.data())));
  }
  if (first.bad_quote != nullptr) refuse_bad_quote(text, first);
  name_columns(layout, records,
               std::max(sample.width, layout.header.in_file ? first.filled_width() : 1));

  layout.body = text.substr(first.text.data() - text.data());
  if (layout.header.in_file) {
    layout.header_text = first.text;
    layout.body = after_line(layout.body.substr(first.text.size()));
  }
  return layout;
}

void refuse_bad_quote(std::string_view text, const Record& record) {
  throw DataError(fmt::format(
      "line {}: a quoted cell is not closed, or has text after its closing quote ({})",
      line_of(text, record.bad_quote), excerpt(text.substr(record.bad_quote - text.data()))));
}

}  // namespace kentron::io
