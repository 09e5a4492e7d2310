#include "io/array_source.hpp"

#include <fmt/format.h>

#include "io/csv_write.hpp"
#include "io/limits.hpp"

namespace kentron::io {
namespace {

class ArraySource final : public Source {
 public:
  explicit ArraySource(const data::Rows& rows)
      : table_{.columns = {},
               .cells = rows.view,
               .owner = rows.owner,
               .named = false,
               .vectors = true} {
    check_column_count(rows.view.columns);
    for (std::size_t j = 0; j < rows.view.columns; ++j) {
      table_.columns.push_back({data::default_name(j)});
    }
    header_ = data::Header::of(table_);
  }

  [[nodiscard]] const data::Header& header() const override { return header_; }

  data::PagedTable read(std::span<const Wanted>, const NaValues&) override {
    return data::PagedTable::of(table_);
  }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    return fmt::format("row {}, column {}", row + 1, column + 1);
  }

  void write(Output& output, const RowResults& results) const override {
    write_table_csv(output, table_, results);
  }

 private:
  Table table_;
  data::Header header_;
};

}  // namespace

std::unique_ptr<Source> make_array_source(const data::Rows& rows) {
  return std::make_unique<ArraySource>(rows);
}

}  // namespace kentron::io
