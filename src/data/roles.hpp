#pragma once

#include <string>
#include <vector>

#include "data/statistics.hpp"
#include "kentron/table_model.hpp"

namespace kentron::data {

/// A column as it would have been clustered.
struct Aside {
  std::size_t position = 0;
  ModelColumn column;
};

/// A table whose columns have been given their roles.
struct Survey {
  /// With reasons and categories, but as yet no scaling, and no fill but that of presence flags.
  std::vector<ModelColumn> columns;
  std::size_t rows = 0;
  /// For each column; empty if the cells were not looked at.
  std::vector<Extent> extents{};
  std::vector<std::string> notes{};
  /// The columns that were read as used ones are, and then left out: see `set_aside`.
  std::vector<Aside> described{};
  std::optional<Aside> classes{};
};

/// Decides which columns are numbers, which are categories, and which are left out. The
/// table's used columns then hold numbers, or the indices of their categories, and its rows have
/// their weights.
Survey survey(TableShard& table, const TableOptions& options);

/// Throws a DataError if every column is left out.
void require_a_column(const Survey& survey);

}  // namespace kentron::data
