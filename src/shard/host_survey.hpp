#pragma once

// Surveys of rows in host memory. `first_row` is the index that messages give to row 0.

#include <span>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "kentron/options.hpp"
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

/// Calls `work` with rows that have been checked, as the metric sees them.
template <class Work>
auto as_measured(Context& context, Metric metric, const MatrixView& rows, const Work& work) {
  return metric == Metric::cosine ? work(unit_rows(context, rows, 0).view()) : work(rows);
}

}  // namespace kentron
