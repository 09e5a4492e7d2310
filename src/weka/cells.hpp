#pragma once

#include <cstddef>
#include <span>

#include "kentron/profile.hpp"
#include "kentron/table.hpp"

// Tables as Weka holds them: all cells are float64, and a nominal one is its label's index.

namespace kentron::weka {

inline bool is_nominal(const Column& column) { return column.type == Column::Type::text; }

inline std::span<const double> row_of(const MatrixView& cells, std::size_t row) {
  return {static_cast<const double*>(cells.data) + row * cells.columns, cells.columns};
}

Matrix copy_columns(const MatrixView& cells, std::span<const std::size_t> columns);

/// A centroid's value: a number or the index of a label, or NaN if it is missing.
double center_of(const ColumnProfile& cells, const Column& column, Metric metric);

}  // namespace kentron::weka
