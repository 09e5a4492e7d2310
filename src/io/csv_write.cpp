#include "io/csv_write.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "data/rows.hpp"
#include "data/texts.hpp"
#include "io/csv_number.hpp"

namespace kentron::io {
namespace {

/// Whether a spreadsheet would take the text for a formula, once any apostrophes are off.
bool needs_apostrophe(std::string_view text) {
  const std::size_t start = text.find_first_not_of('\'');
  return start < text.size() && text.find_first_of("=+-@\t\r") == start &&
         !data::number_in(text.substr(start));
}

/// Gathers text, and passes it on in large blocks.
class CsvWriter {
 public:
  CsvWriter(Output& output, char delimiter, char decimal)
      : output_(output), delimiter_(delimiter), decimal_(decimal) {}

  void put(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= 1 << 18) flush();
  }

  void put_delimiters(std::size_t count) { pending_.append(count, delimiter_); }

  template <class Number>
  void put_number(Number number) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
    char* point = std::find(digits.begin(), end, '.');
    if (point != end) *point = decimal_;
    const std::string_view text(digits.begin(), end);
    if (point != end && decimal_ == delimiter_) return put(fmt::format("\"{}\"", text));
    put(text);
  }

  void put_text(const std::string& given) {
    const std::string text = needs_apostrophe(given) ? "'" + given : given;
    // Quotes also tell a reader that a name such as 2024 is not data.
    const bool is_plain = text.find_first_of("\",;|\t\r\n ") == std::string::npos &&
                          !looks_numeric(text) && !is_missing(text);
    if (is_plain) return put(text);
    pending_ += '"';
    for (const char byte : text) pending_.append(byte == '"' ? 2 : 1, byte);
    put("\"");
  }

  void put_result_names(const data::Header& header, const RowResults& results) {
    if (!results.labels.empty()) put_new_name(header, "cluster");
    if (!results.distances.empty()) put_new_name(header, "distance");
  }

  void put_results(const RowResults& results, std::size_t row) {
    if (results.labels.empty()) return;
    put_delimiters(1);
    put_number(results.labels[row]);
    if (results.distances.empty()) return;
    put_delimiters(1);
    put_number(results.distances[row]);
  }

  void flush() {
    output_.write(pending_);
    pending_.clear();
  }

 private:
  void put_new_name(const data::Header& header, std::string_view base) {
    put_delimiters(1);
    put(header.new_name(base));
  }

  Output& output_;
  char delimiter_;
  char decimal_;
  std::string pending_;
};

std::size_t most_cells(const CsvText& csv) {
  std::vector<std::size_t> most(csv.chunks().size());
  csv.for_each_chunk([&](std::size_t i) {
    std::size_t cells = 0;
    csv.for_each_row(csv.chunks()[i],
                     [&](const Record& record) { cells = std::max(cells, record.cells.size()); });
    most[i] = cells;
  });
  return *std::max_element(most.begin(), most.end());
}

}  // namespace

std::string restore_formula(const std::string& text) {
  return text.starts_with('\'') && needs_apostrophe(text) ? text.substr(1) : text;
}

void write_table_csv(Output& output, const Table& table, const RowResults& results,
                     const DateText& date_text) {
  CsvWriter writer(output, ',', '.');
  for (const Column& column : table.columns) {
    if (&column != table.columns.data()) writer.put_delimiters(1);
    writer.put_text(column.name);
  }
  writer.put_result_names(data::Header::of(table), results);
  writer.put("\n");
  for (std::size_t i = 0; i < table.cells.rows; ++i) {
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
      if (j > 0) writer.put_delimiters(1);
      const Column& column = table.columns[j];
      const double cell = data::value_at(table.cells, i, j);
      if (std::isnan(cell)) continue;
      if (column.type == Column::Type::text) {
        writer.put_text(column.values[data::index_in(cell, column.values.size())]);
      } else if (column.type == Column::Type::date && date_text) {
        writer.put_text(date_text(j, cell));
      } else {
        writer.put_number(cell);
      }
    }
    writer.put_results(results, i);
    writer.put("\n");
  }
  writer.flush();
}

void copy_csv_with_results(Output& output, const CsvText& csv, const RowResults& results,
                           char decimal) {
  const CsvLayout& layout = csv.layout();
  CsvWriter writer(output, layout.delimiter, decimal);
  Record header;
  RecordReader(layout.header_text, layout.delimiter).next(header);
  // Rows may differ in their trailing empty cells, but the new columns must line up.
  const std::size_t width = std::max(header.cells.size(), most_cells(csv));
  const char* copied = csv.text().data();
  const auto copy_through = [&](const Record& record) {
    const char* end = record.text.data() + record.text.size();
    writer.put({copied, end});
    writer.put_delimiters(width - record.cells.size());
    copied = end;
  };

  if (layout.header.in_file) {
    copy_through(header);
    writer.put_result_names(layout.header, results);
  }
  std::size_t row = 0;
  csv.for_each_row(layout.body, [&](const Record& record) {
    copy_through(record);
    writer.put_results(results, row++);
  });
  writer.put(csv.text().substr(copied - csv.text().data()));
  writer.flush();
}

}  // namespace kentron::io
