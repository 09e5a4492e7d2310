#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_cells.hpp"
#include "io/csv_layout.hpp"
#include "io/input.hpp"
#include "io/limits.hpp"

namespace kentron::io {

/// What a pass over all the rows finds out.
struct CsvShape {
  /// The index of each chunk's first row, and then the number of rows.
  std::vector<std::size_t> first_rows;
  /// In any record, with its trailing empty cells.
  std::size_t most_cells = 0;
};

/// A CSV file as chunks of records, for any code that gives the cells a meaning.
class CsvText {
 public:
  CsvText(Bytes bytes, const CsvOptions& options);

  [[nodiscard]] std::string_view text() const { return bytes_.view; }
  [[nodiscard]] const CsvLayout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<std::string_view>& chunks() const { return chunks_; }

  /// Calls `work` with each chunk's index, on all threads. If several calls throw, the error
  /// that comes out is the first in the file.
  void for_each_chunk(const std::function<void(std::size_t)>& work) const;

  /// Calls `visit` with each row of a chunk. Each has a cell for every column.
  template <class Visit>
  void for_each_row(std::string_view chunk, Visit visit) const {
    RecordReader reader(chunk, layout_.delimiter);
    for (Record record; reader.next(record);) {
      const bool is_plain =
          record.cells.size() == width_ && gaps_.empty() && record.text.size() <= kMostRowBytes;
      if (!is_plain || record.bad_quote != nullptr) check_shape(record);
      visit(record);
    }
  }

  /// No fewer than the rows in the chunk, and few enough to allocate for.
  [[nodiscard]] std::size_t most_rows(std::string_view chunk) const;

  [[nodiscard]] const Cell& cell(const Record& record, std::size_t column) const {
    return record.cells[layout_.cell_of_column[column]];
  }

  /// As in "line 7, column 'age'". `cell` points into the text.
  [[nodiscard]] std::string place_of(std::string_view cell, std::size_t column) const;

 private:
  void check_shape(const Record& record) const;

  Bytes bytes_;
  CsvLayout layout_;
  std::size_t width_;
  std::vector<std::string_view> chunks_;
  /// The cells before the last column that belong to no column.
  std::vector<std::size_t> gaps_;
};

}  // namespace kentron::io
