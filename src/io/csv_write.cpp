#include "io/csv_write.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "data/rows.hpp"
#include "data/texts.hpp"
#include "io/csv_number.hpp"
#include "io/pieces.hpp"

namespace kentron::io {
namespace {

/// Whether a spreadsheet would take the text for a formula, once any apostrophes are off.
bool needs_apostrophe(std::string_view text) {
  const std::size_t start = text.find_first_not_of('\'');
  return start < text.size() && text.find_first_of("=+-@\t\r") == start &&
         !data::number_in(text.substr(start));
}

/// Appends cells to a text.
class CsvWriter {
 public:
  explicit CsvWriter(std::string& text, char delimiter = ',', char decimal = '.')
      : text_(text), delimiter_(delimiter), decimal_(decimal) {}

  void put(std::string_view text) { text_ += text; }

  void put_delimiters(std::size_t count) { text_.append(count, delimiter_); }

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
    text_ += '"';
    for (const char byte : text) text_.append(byte == '"' ? 2 : 1, byte);
    put("\"");
  }

  void put_result_names(const data::Header& header, const RowResults& results) {
    if (!results.labels.empty()) put_new_name(header, results.label_name());
    if (!results.distances.empty()) put_new_name(header, "distance");
  }

  void put_results(const RowResults& results, std::size_t row) {
    if (results.labels.empty()) return;
    put_delimiters(1);
    if (results.classes.empty()) {
      put_number(results.labels[row]);
    } else if (const std::string& name = results.classes[results.labels[row]];
               data::number_in(name) && name.find(delimiter_) == std::string::npos) {
      put(name);
    } else {
      put_text(name);
    }
    if (results.distances.empty()) return;
    put_delimiters(1);
    put_number(results.distances[row]);
  }

 private:
  void put_new_name(const data::Header& header, std::string_view base) {
    put_delimiters(1);
    put(header.new_name(base));
  }

  std::string& text_;
  char delimiter_;
  char decimal_;
};

/// Copies a part of a CSV file, and lets cells be added to its records.
class Copier : public CsvWriter {
 public:
  /// Records may differ in their trailing empty cells, so all are padded to `width`.
  Copier(std::string& text, std::string_view part, std::size_t width, char delimiter, char decimal)
      : CsvWriter(text, delimiter, decimal), rest_(part), width_(width) {
    text.reserve(part.size() + part.size() / 4);
  }

  void copy_through(const Record& record) {
    put({rest_.begin(), record.text.end()});
    put_delimiters(width_ - record.cells.size());
    rest_ = {record.text.end(), rest_.end()};
  }

  void copy_rest() { put(rest_); }

 private:
  std::string_view rest_;
  std::size_t width_;
};

}  // namespace

std::string restore_formula(const std::string& text) {
  return text.starts_with('\'') && needs_apostrophe(text) ? text.substr(1) : text;
}

void write_table_csv(Output& output, const Table& table, const RowResults& results,
                     const DateText& date_text) {
  std::string header;
  CsvWriter names(header);
  for (const Column& column : table.columns) {
    if (&column != table.columns.data()) names.put_delimiters(1);
    names.put_text(column.name);
  }
  names.put_result_names(data::Header::of(table), results);
  output.write(header + '\n');
  write_rows(output, table.cells.rows, table.columns.size(), [&](std::string& text, std::size_t i) {
    CsvWriter writer(text);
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
  });
}

void copy_csv_with_results(Output& output, const CsvText& csv, const CsvShape& shape,
                           const RowResults& results, char decimal) {
  const CsvLayout& layout = csv.layout();
  Record header;
  RecordReader(layout.header_text, layout.delimiter).next(header);
  const std::size_t width = std::max(header.cells.size(), shape.most_cells);

  std::string top;
  Copier above(top, {csv.text().begin(), layout.body.begin()}, width, layout.delimiter, decimal);
  if (layout.header.in_file) {
    above.copy_through(header);
    above.put_result_names(layout.header, results);
  }
  above.copy_rest();
  output.write(top);
  write_pieces(output, csv.chunks().size(), [&](std::size_t chunk) {
    std::string text;
    Copier copier(text, csv.chunks()[chunk], width, layout.delimiter, decimal);
    std::size_t row = shape.first_rows[chunk];
    csv.for_each_row(csv.chunks()[chunk], [&](const Record& record) {
      copier.copy_through(record);
      copier.put_results(results, row++);
    });
    copier.copy_rest();
    return text;
  });
  output.write({layout.body.end(), csv.text().end()});
}

}  // namespace kentron::io
