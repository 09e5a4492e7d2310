#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "io/input.hpp"

namespace kentron::io {

/// Which rows of a table came from which part.
class PartRows {
 public:
  void add(std::string name, std::size_t count) {
    names_.push_back(std::move(name));
    first_rows_.push_back(rows() + count);
  }

  [[nodiscard]] std::size_t rows() const { return first_rows_.back(); }
  [[nodiscard]] const std::string& name(std::size_t part) const { return names_[part]; }
  [[nodiscard]] std::size_t first_row(std::size_t part) const { return first_rows_[part]; }
  [[nodiscard]] std::size_t part_of(std::size_t row) const {
    return std::ranges::upper_bound(first_rows_, row) - first_rows_.begin() - 1;
  }

  /// As in "row 7", or "b.npy: row 7" among several parts.
  [[nodiscard]] std::string name_of(std::size_t row) const {
    const std::size_t part = part_of(row);
    return file_says(name(part), "row " + std::to_string(row - first_row(part) + 1));
  }

 private:
  std::vector<std::string> names_;
  /// For each part, and then the end.
  std::vector<std::size_t> first_rows_{0};
};

}  // namespace kentron::io
