#include "io/csv_source.hpp"

#include <fmt/format.h>

#include "io/csv_columns.hpp"
#include "io/csv_decimal.hpp"
#include "io/csv_text.hpp"
#include "io/csv_write.hpp"

namespace kentron::io {
namespace {

/// The first empty row that is followed by data in its part.
std::optional<Spot> find_empty_row(const CsvText& csv) {
  std::optional<Spot> empty;
  for (std::size_t i = 0; i < csv.chunk_count(); ++i) {
    const Passage chunk = csv.chunk(i);
    if (empty && empty->part != chunk.start.part) empty.reset();
    RecordReader reader(chunk.text, csv.delimiter());
    const char* expected = reader.position();
    for (Record record; reader.next(record); expected = reader.position()) {
      if (empty || record.text.data() != expected) return empty.value_or(chunk.spot(expected));
    }
    if (!empty && expected != chunk.text.end()) empty = chunk.spot(expected);
  }
  return std::nullopt;
}

class CsvSource final : public Source {
 public:
  CsvSource(std::vector<Part> parts, const CsvOptions& options, const Memory& memory)
      : memory_(memory), csv_(std::move(parts), options, memory_), decimal_(options.decimal) {}

  [[nodiscard]] const data::Header& header() const override { return csv_.header(); }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = csv_.notes();
    // With one column, a missing value looks just like an empty row.
    if (const auto gap = header().names.size() == 1 ? find_empty_row(csv_) : std::nullopt) {
      notes.push_back(gap->part->says(fmt::format(
          "empty rows are skipped and get no cluster; the first is line {}", gap->line())));
    }
    return notes;
  }

  data::PagedTable read(std::span<const Wanted> wanted, const NaValues& na) override {
    std::vector<std::size_t> used;
    for (std::size_t j = 0; j < wanted.size(); ++j) {
      if (wanted[j].as != Wanted::As::unused) used.push_back(j);
    }
    if (!decimal_) decimal_ = find_decimal_mark(csv_, used);
    CsvColumns columns = read_columns(csv_, wanted, na, *decimal_, memory_);
    shape_ = std::move(columns.shape);
    return std::move(columns.table);
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    std::string place;
    const auto first = std::ranges::upper_bound(shape_.first_rows, row) - 1;
    const Passage chunk = csv_.chunk(first - shape_.first_rows.begin());
    std::size_t index = *first;
    csv_.for_each_row(chunk, [&](const Record& record) {
      const char* const cell = csv_.cell(record, column).text.data();
      if (index++ == row) place = csv_.place_of(chunk.spot(cell), column);
    });
    return place;
  }

  void write(Output& output, const RowResults& results) const override {
    copy_csv_with_results(output, csv_, shape_, results, decimal_.value_or('.'));
  }

 private:
  Memory memory_;
  CsvText csv_;
  std::optional<char> decimal_;
  CsvShape shape_;
};

}  // namespace

std::unique_ptr<Source> make_csv_source(std::vector<Part> parts, const CsvOptions& options,
                                        const Memory& memory) {
  return std::make_unique<CsvSource>(std::move(parts), options, memory);
}

}  // namespace kentron::io
