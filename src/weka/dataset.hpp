#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/arff_header.hpp"
#include "io/input.hpp"
#include "weka/cells.hpp"

namespace kentron::weka {

/// The content of a data file, as UTF-8. Text that is not is taken as Latin-1.
io::Bytes read_text(const std::string& path);

/// A table of float64, and what it takes to print its rows as Weka does.
struct Dataset {
  /// From ARFF or CSV. A CSV column that is not all numbers is nominal.
  static Dataset parse(const std::string& path, const io::Bytes& text);

  /// Refuses a table that SimpleKMeans would refuse.
  void check_clusterable(bool allow_dates) const;
  /// Takes the class column out, and returns it as a table of one nominal column.
  Table remove_classes(std::size_t column);

  [[nodiscard]] std::string cell_text(double cell, std::size_t column) const;
  /// As a line of ARFF, in the form and with the weight of row `like`.
  [[nodiscard]] std::string row_text(std::span<const double> cells,
                                     std::optional<std::size_t> like) const;

  Table table;
  bool is_arff = false;
  /// For each row, whether it was written sparse.
  std::vector<bool> sparse{};
  /// By the name of the column.
  std::map<std::string, io::DatePattern> dates{};
  std::vector<std::string> notes{};
};

}  // namespace kentron::weka
