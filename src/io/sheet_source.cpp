#include "io/sheet_source.hpp"

#include <fmt/format.h>

#include <charconv>

#include "io/csv_source.hpp"
#include "io/foreign.hpp"

namespace kentron::io {
namespace {

/// A line break within a cell starts a line but no row.
std::size_t row_of_line(std::string_view csv, std::size_t line) {
  std::size_t row = 1;
  bool quoted = false;
  for (std::size_t i = 0; i < csv.size() && line > 1; ++i) {
    if (csv[i] == '"') quoted = !quoted;
    if (csv[i] != '\n') continue;
    --line;
    if (!quoted) ++row;
  }
  return row;
}

class SheetSource final : public Source {
 public:
  SheetSource(std::span<const Part> books, CsvOptions options, const Memory& memory)
      : options_(std::move(options)), memory_(memory) {
    const char decimal = options_.decimal.value_or('.');
    options_.delimiter = ',';
    for (const Part& book : books) {
      ForeignFormats::Sheet sheet = about_file(book.name, [&] {
        return formats_for("spreadsheets")
            .read_sheet(Bytes::of(book.bytes).view, options_.sheet, decimal);
      });
      // Otherwise numbers that are held as text settle the mark, as in any CSV file.
      if (sheet.has_fractions) options_.decimal = decimal;
      for (const std::string& note : sheet.notes) notes_.push_back(book.says(note));
      texts_.push_back({book.path, Bytes::holding(std::move(sheet.csv)).paged(), false, book.name});
      inert_texts_.push_back(texts_.back());
      if (sheet.inert_csv.empty()) continue;
      inert_texts_.back().bytes = Bytes::holding(std::move(sheet.inert_csv)).paged();
      has_formulas_ = true;
    }
    csv_ = naming_rows([&] { return make_csv_source(texts_, options_, memory_); });
  }

  [[nodiscard]] const data::Header& header() const override { return csv_->header(); }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> all = notes_;
    for (const std::string& note : csv_->notes()) all.push_back(with_row(note));
    return all;
  }

  data::PagedTable read(std::span<const Wanted> wanted, const NaValues& na) override {
    return naming_rows([&] { return csv_->read(wanted, na); });
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    return with_row(csv_->place_of(row, column));
  }

  void write(Output& output, const RowResults& results) const override {
    if (!has_formulas_) return csv_->write(output, results);
    const std::unique_ptr<Source> inert = make_csv_source(inert_texts_, options_, memory_);
    inert->read(std::vector<Wanted>(header().names.size(), {Wanted::As::unused}), {});
    inert->write(output, results);
  }

 private:
  /// The message with the sheet's row in place of the first line that it names.
  [[nodiscard]] std::string with_row(std::string message) const {
    constexpr std::string_view kWord = "line ";
    const auto text = std::ranges::find_if(
        texts_, [&](const Part& part) { return message.starts_with(part.says("")); });
    if (text == texts_.end()) return message;
    const std::size_t at = message.find(kWord, text->name.size());
    if (at == std::string::npos) return message;
    std::size_t line = 0;
    const auto [end, failure] =
        std::from_chars(&message[at + kWord.size()], message.data() + message.size(), line);
    if (failure != std::errc()) return message;
    return message.replace(at, end - &message[at],
                           fmt::format("row {}", row_of_line(Bytes::of(text->bytes).view, line)));
  }

  template <class Work>
  std::invoke_result_t<Work> naming_rows(const Work& work) const {
    try {
      return work();
    } catch (const DataError& error) {
      throw DataError(with_row(error.what()));
    }
  }

  CsvOptions options_;
  Memory memory_;
  std::vector<Part> texts_;
  std::vector<Part> inert_texts_;
  bool has_formulas_ = false;
  ForeignFormats::Notes notes_;
  std::unique_ptr<Source> csv_;
};

}  // namespace

std::unique_ptr<Source> make_sheet_source(std::span<const Part> books, CsvOptions options,
                                          const Memory& memory) {
  return std::make_unique<SheetSource>(books, std::move(options), memory);
}

}  // namespace kentron::io
