#include "io/foreign.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "io/arrow_source.hpp"
#include "io/sheet_source.hpp"

namespace kentron::io {
namespace {

const ForeignFormats* lent_formats = nullptr;

const ForeignFormats& formats_for(std::string_view what) {
  if (lent_formats != nullptr) return *lent_formats;
  throw DataError(fmt::format(
      "this build cannot read {}; save the data as CSV, or use the kentron command that "
      "pip install 'kentron[files]' gives",
      what));
}

class ParquetSource final : public ArrowSource {
 public:
  ParquetSource(Bytes bytes, ArrowArrayStream& stream, ForeignFormats::Notes notes)
      : ArrowSource(std::make_shared<data::ArrowBatches>(stream),
                    {.threads = tbb::this_task_arena::max_concurrency()}),
        bytes_(std::move(bytes)),
        notes_(std::move(notes)) {}

  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

  void write(Output& output, const RowResults& results) const override {
    lent_formats->copy_parquet(bytes_.view, results, output);
  }

 private:
  Bytes bytes_;
  ForeignFormats::Notes notes_;
};

}  // namespace

void use_foreign_formats(const ForeignFormats* formats) { lent_formats = formats; }

bool is_parquet(std::string_view path, std::string_view content) {
  return has_extension(path, ".parquet") || has_extension(path, ".pq") ||
         (content.starts_with("PAR1") && content.ends_with("PAR1"));
}

bool is_workbook(std::string_view path, std::string_view content) {
  const auto is_named = [path](const char* extension) { return has_extension(path, extension); };
  return std::ranges::any_of(std::array{".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}, is_named) ||
         (content.starts_with("PK\3\4") && content.find("xl/workbook.") < content.size());
}

std::unique_ptr<Source> make_parquet_source(Bytes bytes) {
  ArrowArrayStream stream{};
  ForeignFormats::Notes notes = formats_for("Parquet").read_parquet(bytes.view, stream);
  return std::make_unique<ParquetSource>(std::move(bytes), stream, std::move(notes));
}

std::unique_ptr<Source> make_sheet_source(std::string_view file, const CsvOptions& options) {
  return make_sheet_source(
      formats_for("spreadsheets").read_sheet(file, options.sheet, options.decimal.value_or('.')),
      options);
}

}  // namespace kentron::io
