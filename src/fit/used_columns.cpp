#include "fit/used_columns.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace kentron {

UsedColumns::UsedColumns(const MatrixView& rows)
    : rows_(rows), places_(rows.row_starts[rows.rows]) {
  const std::span indices(rows.indices + rows.row_starts[0],
                          rows.indices + rows.row_starts[rows.rows]);
  std::int32_t* places = &places_[rows.row_starts[0]];
  if (rows.rows == 1) {
    std::iota(places, places + indices.size(), 0);
    columns_.assign(indices.begin(), indices.end());
  } else {
    std::vector<std::int32_t> place_of(rows.columns);
    for (const std::int32_t j : indices) place_of[j] = 1;
    for (std::size_t j = 0; j < rows.columns; ++j) {
      if (place_of[j] == 0) continue;
      place_of[j] = static_cast<std::int32_t>(columns_.size());
      columns_.push_back(static_cast<std::int32_t>(j));
    }
    std::ranges::transform(indices, places, [&](std::int32_t j) { return place_of[j]; });
  }
  if (columns_.empty()) columns_.push_back(0);
  rows_.indices = places_.data();
  rows_.columns = columns_.size();
}

Matrix UsedColumns::widened(const Matrix& centers, std::size_t width) const {
  Matrix wide = large_matrix(centers.rows, width);
  for (std::size_t i = 0; i < centers.rows; ++i) {
    for (std::size_t j = 0; j < columns_.size(); ++j) wide.row(i)[columns_[j]] = centers.row(i)[j];
  }
  return wide;
}

}  // namespace kentron
