#include "io/parquet_source.hpp"

#include <fmt/format.h>

#include "io/arrow_parts.hpp"
#include "io/foreign.hpp"
#include "io/part_rows.hpp"

namespace kentron::io {
namespace {

class ParquetSource final : public Source {
 public:
  ParquetSource(std::vector<Part> parts, RunOptions run)
      : parts_(std::move(parts)),
        run_(std::move(run)),
        files_(formats_for("Parquet").open_parquet(parts_)) {
    for (std::size_t p = 0; p < parts_.size(); ++p) rows_.add(parts_[p].name, files_->rows[p]);
    if (rows_.rows() == 0) throw DataError("there are no rows");
    files_->read_schema(
        [&](ArrowArrayStream& stream) { header_ = data::ArrowBatches(stream).header(); });
  }

  [[nodiscard]] const data::Header& header() const override { return header_; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    for (const std::string& name : files_->index_columns) {
      notes.push_back(fmt::format("column '{}' is a pandas index, and is not read", name));
    }
    return notes;
  }

  data::PagedTable read(std::span<const Wanted> wanted, const NaValues& na) override {
    ArrowParts batches(wanted, na, run_);
    files_->read(Memory(run_.memory).window_bytes(),
                 [&](ArrowArrayStream& stream) { batches.add(data::ArrowBatches(stream)); });
    return batches.table();
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    return fmt::format("{}, column '{:.40}'", rows_.name_of(row), header_.names[column]);
  }

  void write(Output& output, const RowResults& results) const override {
    data::Header all = header_;
    all.names.insert(all.names.end(), files_->index_columns.begin(), files_->index_columns.end());
    files_->copy(results, results.names(all), output);
  }

 private:
  std::vector<Part> parts_;
  RunOptions run_;
  std::unique_ptr<ParquetFiles> files_;
  PartRows rows_;
  data::Header header_;
};

}  // namespace

std::unique_ptr<Source> make_parquet_source(std::vector<Part> parts, const RunOptions& run) {
  return std::make_unique<ParquetSource>(std::move(parts), run);
}

}  // namespace kentron::io
