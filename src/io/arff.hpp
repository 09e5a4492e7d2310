#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/arff_header.hpp"
#include "io/input.hpp"
#include "kentron/table.hpp"

namespace kentron::io {

/// An ARFF file, read whole. Its errors name the line, but not the file: see `about_file`.
class Arff {
 public:
  /// The text is UTF-8: see `decode`. `is_arff` tells ARFF from other formats.
  explicit Arff(Bytes text);

  /// It may have no rows. Its cells are float64, and outlive this object in a copy of the table.
  /// It has weights if any row's is not 1.
  [[nodiscard]] const kentron::Table& table() const { return table_; }
  [[nodiscard]] const ArffHeader& header() const { return header_; }
  /// The header's `data_line` and the rows point into this.
  [[nodiscard]] std::string_view text() const { return text_.view; }

  /// The row's whole line, without the line break.
  [[nodiscard]] std::string_view row_text(std::size_t row) const { return rows_[row]; }
  /// From 1. It takes a pass over the text, so it is for messages.
  [[nodiscard]] std::size_t line_of_row(std::size_t row) const;
  [[nodiscard]] bool is_sparse(std::size_t row) const;
  /// The row's line as it would be if further attributes had these values. Its form, weight and
  /// comment stay.
  [[nodiscard]] std::string row_with(std::size_t row, std::span<const std::string> values) const;

 private:
  void find_rows();
  void read_rows();

  Bytes text_;
  ArffHeader header_;
  std::vector<std::string_view> rows_;
  kentron::Table table_;
};

}  // namespace kentron::io
