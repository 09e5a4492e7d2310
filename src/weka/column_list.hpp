#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kentron::weka {

/// Columns counted from 1, as in "1,3-5,last". Errors are OptionErrors that name the flag.
class ColumnList {
 public:
  /// No columns.
  ColumnList() = default;
  ColumnList(std::string_view flag, std::string_view list);

  [[nodiscard]] bool empty() const { return spans_.empty(); }
  /// Indices from 0, rising, of the listed columns among `count`, or else of all the others.
  [[nodiscard]] std::vector<std::size_t> select(std::size_t count, bool inverted = false) const;

 private:
  std::string flag_;
  /// Both ends are included. 0 stands for the last column.
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
};

}  // namespace kentron::weka
