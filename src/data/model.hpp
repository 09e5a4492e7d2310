#pragma once

#include <cstddef>
#include <vector>

#include "data/header.hpp"
#include "kentron/table_model.hpp"
#include "space/features.hpp"

namespace kentron::data {

/// The number of values in a center.
std::size_t center_width(const TableModel& model);

/// What the engine is to know of the rows' columns: nothing, if the model is plain.
std::vector<Feature> features_of(const TableModel& model);

/// A model whose parts do not agree is a DataError.
void check_model(const TableModel& model);

/// Where another table has a classifier's target: by name, or by position as `match_columns` does.
std::size_t find_target(const TableModel& model, const Header& header);

/// Calls `visit(column, offset)` with each used column, and where its values start in a center.
template <class Visit>
void for_each_used(const TableModel& model, const Visit& visit) {
  std::size_t offset = 0;
  for (const ModelColumn& column : model.columns) {
    if (column.role() == Role::left_out) continue;
    visit(column, offset);
    offset += column.feature.center_width();
  }
}

/// Whether the column's gaps are a category of their own.
inline bool is_presence_flag(const ModelColumn& column) {
  return !column.categories.empty() && column.categories.back().empty();
}

}  // namespace kentron::data
