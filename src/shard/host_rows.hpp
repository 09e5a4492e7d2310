#pragma once

#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "shard/ranking.hpp"
#include "space/survey.hpp"

namespace kentron {

/// A survey of the shape and the weights, with the values still to come. It refuses a weight that
/// is negative or not finite.
Survey survey_shape(Context& context, const MatrixView& rows, std::span<const double> weights);

/// Refuses a value that is not finite. `first_row` is the index that the message gives to row 0.
Magnitudes survey_values(Context& context, const MatrixView& rows, std::size_t first_row);

/// The rows at unit length. It refuses a row without a direction.
OwnedRows unit_rows(Context& context, const MatrixView& rows, std::size_t first_row);

/// The indices of `rows` within a shard that starts at `first_row`.
std::vector<std::size_t> indices_of(std::span<const RankedRow> rows, std::size_t first_row);

OwnedRows copy_rows(Context& context, const MatrixView& rows, std::span<const std::size_t> indices);

/// Evenly spread indices below `rows`, `count` at most.
std::vector<std::size_t> spread_indices(std::size_t rows, std::size_t count);

inline OwnedRows spread_sample(Context& context, const MatrixView& rows, std::size_t count) {
  return copy_rows(context, rows, spread_indices(rows.rows, count));
}

}  // namespace kentron
