#include "io/csv_source.hpp"

#include <fmt/format.h>

#include "io/csv_columns.hpp"
#include "io/csv_decimal.hpp"
#include "io/csv_text.hpp"
#include "io/csv_write.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

/// The first empty row that is followed by data, or null.
const char* find_empty_row(const CsvText& csv) {
  RecordReader reader(csv.layout().body, csv.layout().delimiter);
  const char* expected = reader.position();
  for (Record record; reader.next(record); expected = reader.position()) {
    if (record.text.data() != expected) return expected;
  }
  return nullptr;
}

class CsvSource final : public Source {
 public:
  CsvSource(Bytes bytes, const CsvOptions& options)
      : csv_(std::move(bytes), options), decimal_(options.decimal) {}

  [[nodiscard]] const data::Header& header() const override { return csv_.layout().header; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = csv_.layout().notes;
    // With one column, a missing value looks just like an empty row.
    if (const char* gap = header().names.size() == 1 ? find_empty_row(csv_) : nullptr) {
      notes.push_back(fmt::format("empty rows are skipped and get no cluster; the first is line {}",
                                  line_of(csv_.text(), gap)));
    }
    return notes;
  }

  data::PagedTable read(std::span<const Wanted> wanted, const NaValues& na) override {
    std::vector<std::size_t> used;
    for (std::size_t j = 0; j < wanted.size(); ++j) {
      if (wanted[j].as != Wanted::As::unused) used.push_back(j);
    }
    if (!decimal_) decimal_ = find_decimal_mark(csv_, used);
    CsvColumns columns = read_columns(csv_, wanted, na, *decimal_);
    shape_ = std::move(columns.shape);
    return data::PagedTable::of(columns.table);
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    std::string place;
    std::size_t index = 0;
    csv_.for_each_row(csv_.layout().body, [&](const Record& record) {
      if (index++ == row) place = csv_.place_of(csv_.cell(record, column).text, column);
    });
    return place;
  }

  void write(Output& output, const RowResults& results) const override {
    copy_csv_with_results(output, csv_, shape_, results, decimal_.value_or('.'));
  }

 private:
  CsvText csv_;
  std::optional<char> decimal_;
  CsvShape shape_;
};

}  // namespace

std::unique_ptr<Source> make_csv_source(Bytes bytes, const CsvOptions& options) {
  return std::make_unique<CsvSource>(std::move(bytes), options);
}

}  // namespace kentron::io
