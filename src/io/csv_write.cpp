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
  if (start >= text.size() || text.find_first_of("=+-@\t\r") != start) return false;
  text.remove_prefix(start);
  // Signed amounts and dashes are safe.
  const bool is_signed = text[0] == '+' || text[0] == '-';
  return !is_signed || (text.find_first_not_of("+-0123456789.,% ") != std::string_view::npos &&
                        !data::number_in(text));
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
    const std::string text = inert(given);
    // Quotes also tell a reader that a name such as 2024 is not data.
    const bool is_plain = text.find_first_of("\",;|\t\r\n ") == std::string::npos &&
                          !looks_numeric(text) && !is_missing(text);
    if (is_plain) return put(text);
    text_ += '"';
    for (const char byte : text) text_.append(byte == '"' ? 2 : 1, byte);
    put("\"");
  }

  void put_result_names(const data::Header& header, const RowResults& results) {
    for (const std::string& name : results.names(header)) {
      put_delimiters(1);
      put(name);
    }
  }

  void put_results(const ResultWindow& results, std::size_t row) {
    if (results.labels.empty()) return;
    row -= results.first;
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

/// As the first row of the longest part ends.
std::string_view line_break_of(const CsvText& csv) {
  const auto size = [](const CsvLayout& layout) { return layout.body_end - layout.body.offset; };
  const Spot body = std::ranges::max_element(csv.layouts(), {}, size)->body;
  const Passage start = Passage::of(*body.part, body.offset, body.offset + kBlockBytes);
  Record first;
  if (!RecordReader(start.text, csv.delimiter()).next(first)) return "\n";
  const std::string_view rest(first.text.end(), start.text.end());
  return rest.starts_with("\r\n") ? "\r\n" : rest.starts_with('\r') ? "\r" : "\n";
}

/// A part's last line may lack its end.
void end_line(std::string& text, std::string_view line_break) {
  if (!text.ends_with('\n') && !text.ends_with('\r')) text += line_break;
}

}  // namespace

std::string inert(const std::string& text) { return needs_apostrophe(text) ? "'" + text : text; }

std::string restore_formula(const std::string& text) {
  return text.starts_with('\'') && needs_apostrophe(text) ? text.substr(1) : text;
}

void write_table_csv(Output& output, const data::PagedTable& table, const RowResults& results,
                     const Memory& memory, const DateText& date_text) {
  const std::vector<Column>& columns = table.head.columns;
  std::string header;
  CsvWriter names(header);
  for (const Column& column : columns) {
    if (&column != columns.data()) names.put_delimiters(1);
    names.put_text(column.name);
  }
  names.put_result_names(data::Header::of(table.head), results);
  output.write(header + '\n');
  table.cells.for_each_window(memory, results.paged_bytes(), [&](const Window& window) {
    const ResultWindow added = results.window(window.first, window.rows.rows);
    write_rows(output, window.rows.rows, columns.size(), [&](std::string& text, std::size_t i) {
      CsvWriter writer(text);
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (j > 0) writer.put_delimiters(1);
        const Column& column = columns[j];
        const double cell = data::value_at(window.rows, i, j);
        if (std::isnan(cell)) continue;
        if (column.type == Column::Type::text) {
          writer.put_text(column.values[data::index_in(cell, column.values.size())]);
        } else if (column.type == Column::Type::date && date_text) {
          writer.put_text(date_text(j, cell));
        } else {
          writer.put_number(cell);
        }
      }
      writer.put_results(added, window.first + i);
      writer.put("\n");
    });
  });
}

void copy_csv_with_results(Output& output, const CsvText& csv, const CsvShape& shape,
                           const RowResults& results, char decimal) {
  const CsvLayout& first = csv.layouts().front();
  const CsvLayout& last = csv.layouts().back();
  const std::string_view line_break = line_break_of(csv);
  const Passage above = Passage::of(*first.body.part, 0, first.body.offset);
  Record header;
  RecordReader(above.text.substr(first.header_offset, first.header_text.size()), csv.delimiter())
      .next(header);
  const std::size_t lacking = first.header_is_short ? 1 : 0;
  const std::size_t width = std::max(header.cells.size() + lacking, shape.most_cells);

  std::string top;
  Copier names(top, above.text, width - lacking, csv.delimiter(), decimal);
  if (first.has_header()) {
    names.copy_through(header);
    names.put_result_names(csv.header(), results);
  }
  names.copy_rest();
  if (first.has_header()) end_line(top, line_break);
  output.write(top);
  csv.for_each_window([&](const CsvWindow& window) {
    const auto starts =
        std::span(shape.first_rows).subspan(window.first_chunk, window.chunks.size() + 1);
    const ResultWindow added = results.window(starts[0], starts.back() - starts[0]);
    write_pieces(output, window.chunks.size(), [&](std::size_t i) {
      std::string text;
      Copier copier(text, window.chunks[i].text, width, csv.delimiter(), decimal);
      std::size_t row = starts[i];
      csv.for_each_row(window.chunks[i], [&](const Record& record) {
        copier.copy_through(record);
        copier.put_results(added, row++);
      });
      copier.copy_rest();
      if (window.first_chunk + i + 1 < csv.chunk_count()) end_line(text, line_break);
      return text;
    });
  });
  output.write(Bytes::of(last.body.part->bytes, last.body_end).view);
}

}  // namespace kentron::io
