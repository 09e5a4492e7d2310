#include "io/array_table.hpp"

#include <fmt/format.h>

#include "io/csv_write.hpp"

namespace kentron::io {
namespace {

class ArrayTable final : public Table {
 public:
  explicit ArrayTable(data::Rows rows) : rows_(std::move(rows)) {
    for (std::size_t j = 0; j < rows_.view.columns; ++j) {
      header_.names.push_back(data::default_name(j));
    }
  }

  [[nodiscard]] const data::Header& header() const override { return header_; }
  [[nodiscard]] bool is_array() const override { return true; }

  data::Rows numbers(std::span<const std::size_t> columns) override {
    return data::select_columns(rows_, columns);
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    return fmt::format("row {}, column {}", row + 1, column + 1);
  }

  void write_csv(Output& output, const RowResults& results) const override {
    write_matrix_csv(output, header_, rows_.view, results);
  }

 private:
  data::Rows rows_;
  data::Header header_;
};

}  // namespace

std::unique_ptr<Table> make_array_table(data::Rows rows) {
  return std::make_unique<ArrayTable>(std::move(rows));
}

}  // namespace kentron::io
