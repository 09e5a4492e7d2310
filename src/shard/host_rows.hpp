#pragma once

#include <span>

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

OwnedRows copy_rows(Context& context, const MatrixView& rows, std::size_t first_row,
                    std::span<const RankedRow> wanted);

}  // namespace kentron
