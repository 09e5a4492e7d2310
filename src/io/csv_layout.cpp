#include "io/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>
#include <utility>

#include "data/dates.hpp"
#include "io/csv_margins.hpp"
#include "io/csv_number.hpp"
#include "io/csv_sample.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

using Records = std::span<const Record>;

/// The text from the line after the record.
std::string_view after(std::string_view text, const Record& record) {
  return after_line({record.text.end(), text.end()});
}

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
  bool has_nameless = false;
  for (std::size_t j = 0; j < width; ++j) {
    const auto has_value = [j](const Record& r) {
      return j < r.cells.size() && is_filled(r.cells[j]);
    };
    if (std::none_of(records.begin(), records.end(), has_value)) continue;
    const bool named = layout.header.in_file && has_value(records[0]);
    const std::string base = named ? composed(records[0].cells[j].value()) : data::default_name(j);
    std::string name = base;
    while (!taken.insert(name).second) name = fmt::format("{}_{}", base, ++repeats[base] + 1);
    if (layout.header.in_file && !named && !std::exchange(has_nameless, true)) {
      layout.notes.push_back(
          j == 0 ? "the first column has no name; if it numbers the rows, use --ignore column1"
                 : fmt::format("column {} has values but no name, and is called {}", j + 1, name));
    }
    layout.header.names.push_back(name);
    layout.cell_of_column.push_back(j);
  }
}

/// Takes a row of units off the top of the body, and footnotes and a row of totals off its end.
void trim_margins(std::string_view text, CsvLayout& layout, Records rows) {
  const auto tell = [&](std::string_view row, std::string_view content) {
    layout.notes.push_back(fmt::format("line {} ({}) {}, and is not clustered",
                                       line_of(text, row.data()), excerpt(row), content));
  };
  const auto cut_at = [&](std::string_view margin, std::string_view content) {
    if (margin.empty()) return;
    tell(margin.substr(0, margin.find_first_of("\r\n")), content);
    layout.body = {layout.body.data(), margin.data()};
  };
  if (layout.header.names.size() == 1) return;
  cut_at(find_footnotes(layout.body, layout.delimiter), "starts the notes below the table");
  cut_at(find_totals(layout.body, layout.delimiter), "holds totals");
  while (rows.size() > 1 && rows.back().text.data() >= layout.body.end())
    rows = rows.first(rows.size() - 1);
  if (layout.header.in_file && starts_with_units(rows.subspan(1))) {
    tell(rows[1].text, "holds units or dashes");
    layout.body = after(layout.body, rows[1]);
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

  Sample sample = Sample::of(table, delimiter);
  if (sample.records.empty()) throw DataError("there are no rows");
  for (const Record& record : sample.records) check_size(text, record);
  std::size_t titles = 0;
  while (!options.skip && is_title(Records(sample.records).subspan(titles), sample)) ++titles;
  sample.add_late_values(titles);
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
    layout.body = after(text, first);
  }
  trim_margins(text, layout, records);
  return layout;
}

void check_size(std::string_view text, const Record& record) {
  // An open quote runs to the end of the file, and has a message of its own.
  if (record.bad_quote != nullptr) return;
  about_line(text, record.text, [&] {
    check_column_count(record.cells.size());
    check_row_length(record.text.size());
  });
}

void refuse_bad_quote(std::string_view text, const Record& record) {
  throw DataError(fmt::format(
      "line {}: a quoted cell is not closed, or has text after its closing quote ({})",
      line_of(text, record.bad_quote), excerpt(text.substr(record.bad_quote - text.data()))));
}

}  // namespace kentron::io
