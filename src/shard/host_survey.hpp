#pragma once

// Surveys of rows in host memory. `first_row` is the index that messages give to row 0.

#include <span>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "space/survey.hpp"

namespace kentron {

/// A survey of the shape and the weights, with the values still to come. It refuses a weight that
/// is negative or not finite, and sparse indices that are out of range or order.
Survey survey_shape(Context& context, const MatrixView& rows, std::span<const double> weights);

/// Refuses a value that is not finite.
Magnitudes survey_values(Context& context, const MatrixView& rows, std::size_t first_row);

/// Adds the values of mixed rows to `survey`. It refuses infinity, and a category that is none.
void survey_mixed(Context& context, const MatrixView& rows, std::span<const Feature> features,
                  std::size_t first_row, Survey& survey);

/// The rows at unit length. It refuses a row without a direction.
OwnedRows unit_rows(Context& context, const MatrixView& rows, std::size_t first_row);

}  // namespace kentron
