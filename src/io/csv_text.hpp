#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/header.hpp"
#include "io/csv_cutter.hpp"
#include "io/csv_layout.hpp"
#include "io/limits.hpp"

namespace kentron::io {

/// What a pass over all the rows finds out.
struct CsvShape {
  /// The index of each chunk's first row, and then the number of rows.
  std::vector<std::size_t> first_rows;
  /// In any record, with its trailing empty cells.
  std::size_t most_cells = 0;
};

/// Consecutive chunks that are in memory together.
struct CsvWindow {
  std::size_t first_chunk = 0;
  std::vector<Passage> chunks{};
};

/// The parts of a CSV table as chunks of records, for any code that gives the cells a meaning.
class CsvText {
 public:
  CsvText(std::vector<Part> parts, const CsvOptions& options, const Memory& memory);
  CsvText(const CsvText&) = delete;
  CsvText& operator=(const CsvText&) = delete;

  [[nodiscard]] const data::Header& header() const { return header_; }
  [[nodiscard]] char delimiter() const { return layouts_[0].delimiter; }
  [[nodiscard]] bool has_quotes() const { return has_quotes_; }
  /// Of each part that holds a record.
  [[nodiscard]] const std::vector<CsvLayout>& layouts() const { return layouts_; }
  /// What the user should know of how the parts were read.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  [[nodiscard]] std::size_t chunk_count() const { return chunks_.size(); }
  [[nodiscard]] Passage chunk(std::size_t index) const;
  /// Each call has the same windows.
  void for_each_window(const std::function<void(const CsvWindow&)>& work) const;

  /// Calls `visit` with each row of a chunk. Each has a cell for every column.
  template <class Visit>
  void for_each_row(const Passage& chunk, Visit visit) const {
    RecordReader reader(chunk.text, delimiter());
    for (Record record; reader.next(record);) {
      const bool is_plain =
          record.cells.size() == width_ && gaps_.empty() && record.text.size() <= kMostRowBytes;
      if (!is_plain || record.bad_quote != nullptr) check_shape(chunk, record);
      visit(record);
    }
  }

  /// No fewer than the rows in the chunk, and few enough to allocate for.
  [[nodiscard]] std::size_t most_rows(std::string_view chunk) const;

  /// Which cell of a record the column is. Nameless empty cells are no columns.
  [[nodiscard]] std::size_t cell_of(std::size_t column) const { return cell_of_column_[column]; }
  [[nodiscard]] const Cell& cell(const Record& record, std::size_t column) const {
    return record.cells[cell_of(column)];
  }

  /// As in "line 7, column 'age'".
  [[nodiscard]] std::string place_of(Spot cell, std::size_t column) const;

 private:
  struct Chunk {
    Spot start;
    std::size_t end;
  };

  void name_columns();
  void gather_notes();
  void find_chunks(const Memory& memory);
  void check_shape(const Passage& chunk, const Record& record) const;

  std::vector<Part> parts_;
  std::vector<CsvLayout> layouts_;
  data::Header header_;
  std::vector<std::string> notes_;
  std::vector<std::size_t> cell_of_column_;
  std::size_t width_ = 0;
  /// The cells before the last column that belong to no column.
  std::vector<std::size_t> gaps_;
  std::vector<Chunk> chunks_;
  std::size_t window_bytes_ = 0;
  bool has_quotes_ = false;
};

}  // namespace kentron::io
