#include "io/csv_table.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "io/csv_number.hpp"
#include "io/csv_text.hpp"
#include "io/csv_write.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

using Columns = std::span<const std::size_t>;

bool contains(std::string_view text, char byte) {
  return text.find(byte) != std::string_view::npos;
}

/// The decimal mark of the first number that can be read in only one way, if there is one.
std::optional<char> find_decimal_mark(const CsvText& csv, Columns columns) {
  const char delimiter = csv.layout().delimiter;
  if (delimiter == ',' && !contains(csv.layout().body, '"')) return '.';
  std::optional<char> mark;
  std::string doubt;
  for (const std::string_view chunk : csv.chunks()) {
    if (!contains(chunk, '.') && !contains(chunk, delimiter == ',' ? '"' : ',')) continue;
    csv.for_each_row(chunk, [&](const Record& record) {
      for (std::size_t j = 0; j < columns.size() && !mark; ++j) {
        const std::string_view text = csv.cell(record, columns[j]).text;
        double with_point = 0;
        double with_comma = 0;
        const bool point = parse_number(text, '.', with_point);
        if (point != parse_number(text, ',', with_comma)) mark = point ? '.' : ',';
        // 1.234 raises a doubt only among semicolons, which often come with decimal commas.
        if (!mark && point && with_point != with_comma && doubt.empty() &&
            (delimiter == ';' || contains(text, ','))) {
          doubt = fmt::format("{}: '{}' could be {} or {}", csv.place_of(record, columns[j]), text,
                              with_point, with_comma);
        }
      }
    });
    if (mark) return mark;
  }
  if (!doubt.empty()) throw DataError(doubt + "; say which with --decimal . or --decimal ,");
  return std::nullopt;
}

[[noreturn]] void refuse_cell(const CsvText& csv, const Record& record, std::size_t column,
                              char decimal) {
  const std::string_view text = csv.cell(record, column).text;
  const std::string place = csv.place_of(record, column);
  const std::string shown = excerpt(text);
  if (looks_numeric(text) && !is_infinity(text)) {
    throw DataError(fmt::format(
        "{}: '{}' is not a number when the decimal mark is '{}'; correct it, or use --decimal",
        place, shown, decimal));
  }
  const std::string fault = text.empty()        ? "the cell is empty"
                            : is_missing(text)  ? fmt::format("'{}' is a missing value", shown)
                            : is_infinity(text) ? fmt::format("'{}' is not finite", shown)
                                                : fmt::format("'{}' is not a number", shown);
  throw DataError(fmt::format("{}: {}; correct it, or leave the column out with --ignore '{}'",
                              place, fault, excerpt(csv.layout().header.names[column], 200)));
}

data::Rows parse_columns(const CsvText& csv, Columns columns, char decimal) {
  const auto& chunks = csv.chunks();
  std::vector<std::size_t> room(chunks.size() + 1);
  csv.for_each_chunk([&](std::size_t i) { room[i + 1] = csv.most_rows(chunks[i]); });
  std::partial_sum(room.begin(), room.end(), room.begin());
  data::Rows rows = data::Rows::allocate(room.back(), columns.size());
  const auto start_of = [&](std::size_t chunk) {
    return rows.writable + room[chunk] * columns.size();
  };

  std::vector<std::size_t> value_counts(chunks.size());
  csv.for_each_chunk([&](std::size_t i) {
    double* out = start_of(i);
    csv.for_each_row(chunks[i], [&](const Record& record) {
      for (const std::size_t column : columns) {
        if (!parse_number(csv.cell(record, column).text, decimal, *out++)) {
          refuse_cell(csv, record, column, decimal);
        }
      }
    });
    value_counts[i] = out - start_of(i);
  });

  // Empty rows and quoted line breaks leave gaps between the chunks.
  double* end = rows.writable;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    if (end != start_of(i)) std::memmove(end, start_of(i), value_counts[i] * sizeof(double));
    end += value_counts[i];
  }
  rows.view.rows = (end - rows.writable) / columns.size();
  if (rows.view.rows == 0) throw DataError("there are no rows below the header");
  return rows;
}

/// The first empty row that is followed by data, or null.
const char* find_empty_row(const CsvText& csv) {
  RecordReader reader(csv.layout().body, csv.layout().delimiter);
  const char* expected = reader.position();
  for (Record record; reader.next(record); expected = reader.position()) {
    if (record.text.data() != expected) return expected;
  }
  return nullptr;
}

class CsvTable final : public Table {
 public:
  CsvTable(Bytes bytes, const CsvOptions& options)
      : csv_(std::move(bytes), options), decimal_(options.decimal) {}

  [[nodiscard]] const data::Header& header() const override { return csv_.layout().header; }
  [[nodiscard]] bool is_array() const override { return false; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = csv_.layout().notes;
    // With one column, a missing value looks just like an empty row.
    if (const char* gap = header().names.size() == 1 ? find_empty_row(csv_) : nullptr) {
      notes.push_back(fmt::format("empty rows are skipped and get no cluster; the first is line {}",
                                  line_of(csv_.text(), gap)));
    }
    return notes;
  }

  data::Rows numbers(Columns columns) override {
    if (!decimal_) decimal_ = find_decimal_mark(csv_, columns);
    return parse_columns(csv_, columns, decimal_.value_or('.'));
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    std::string place;
    std::size_t index = 0;
    csv_.for_each_row(csv_.layout().body, [&](const Record& record) {
      if (index++ == row) place = csv_.place_of(record, column);
    });
    return place;
  }

  void write_csv(Output& output, const RowResults& results) const override {
    copy_csv_with_results(output, csv_, results, decimal_.value_or('.'));
  }

 private:
  CsvText csv_;
  std::optional<char> decimal_;
};

}  // namespace

std::unique_ptr<Table> make_csv_table(Bytes bytes, const CsvOptions& options) {
  return std::make_unique<CsvTable>(std::move(bytes), options);
}

}  // namespace kentron::io
