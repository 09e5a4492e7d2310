#include "io/array_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/texts.hpp"
#include "io/csv_write.hpp"
#include "io/limits.hpp"
#include "io/part_rows.hpp"

namespace kentron::io {
namespace {

class ArraySource final : public Source {
 public:
  ArraySource(PagedRows rows, PartRows parts, const Memory& memory)
      : table_{{.columns = {}, .cells = {}, .named = false, .vectors = true}, std::move(rows)},
        parts_(std::move(parts)),
        memory_(memory) {
    check_column_count(table_.cells.columns());
    for (std::size_t j = 0; j < table_.cells.columns(); ++j) {
      table_.head.columns.push_back({data::default_name(j)});
    }
    header_ = data::Header::of(table_.head);
  }

  [[nodiscard]] const data::Header& header() const override { return header_; }

  data::PagedTable read(std::span<const Wanted>, const NaValues&) override { return table_; }

  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override {
    return fmt::format("{}, column {}", parts_.name_of(row), column + 1);
  }

  void write(Output& output, const RowResults& results) const override {
    write_table_csv(output, table_, results, memory_);
  }

 private:
  data::PagedTable table_;
  PartRows parts_;
  Memory memory_;
  data::Header header_;
};

PagedRows join(std::span<const StoredArray> arrays, const PartRows& parts, const Memory& memory) {
  const ElementType type = std::ranges::max(arrays, {}, &StoredArray::type).type;
  PagedRows rows(type, arrays[0].columns);
  const std::size_t row_bytes = rows.shape().row_bytes();
  const auto lies_well = [&](const StoredArray& array) {
    return array.type == type && !array.in_place.empty();
  };
  // Each pass over the rows would pay for each small part.
  const bool are_large =
      arrays.size() == 1 || parts.rows() * row_bytes / arrays.size() > kBlockBytes;
  if (are_large && std::ranges::all_of(arrays, lies_well)) {
    for (const StoredArray& array : arrays) rows.append({array.in_place, type, array.columns});
    return rows;
  }
  rows = {PagedBytes::allocate(memory, parts.rows() * row_bytes), type, rows.columns()};
  // The stored values take up to twice the room, if they are first gathered from columns.
  const std::size_t step = 1 + memory.window_bytes(3 * rows.size() * row_bytes) / (3 * row_bytes);
  for (std::size_t p = 0; p < arrays.size(); ++p) {
    for (std::size_t first = 0; first < arrays[p].rows; first += step) {
      const Window out =
          rows.window(parts.first_row(p) + first, std::min(step, arrays[p].rows - first));
      about_file(parts.name(p), [&] { arrays[p].convert(first, out); });
    }
  }
  return rows;
}

}  // namespace

std::unique_ptr<Source> make_array_source(const PagedRows& rows) {
  PartRows whole;
  whole.add("", rows.size());
  return std::make_unique<ArraySource>(rows, whole, Memory());
}

std::unique_ptr<Source> make_array_source(std::span<const Part> parts,
                                          StoredArray (*describe)(const PagedBytes&),
                                          const Memory& memory) {
  std::vector<StoredArray> arrays;
  PartRows rows;
  for (const Part& part : parts) {
    StoredArray array = about_file(part.name, [&] { return describe(part.bytes); });
    if (array.rows == 0) continue;
    if (!arrays.empty() && array.columns != arrays[0].columns) {
      throw DataError(
          part.says(fmt::format("there are {}, but {} in the parts before",
                                data::counted(array.columns, "column"), arrays[0].columns)));
    }
    rows.add(part.name, array.rows);
    arrays.push_back(std::move(array));
  }
  if (arrays.empty()) throw DataError("there are no rows");
  return std::make_unique<ArraySource>(join(arrays, rows, memory), rows, memory);
}

}  // namespace kentron::io
