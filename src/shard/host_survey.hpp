#pragma once

// Surveys of rows in host memory or in files.

#include <span>

#include "base/paged_rows.hpp"
#include "kentron/options.hpp"
#include "space/survey.hpp"

namespace kentron {

/// A survey of the shape and the weights, with the values still to come. It refuses a weight that
/// is negative or not finite, and sparse indices that are out of range or order.
Survey survey_shape(Context& context, const PagedRows& rows, const Paged<double>& weights);

/// Refuses a value that is not finite. `index` is that which messages give to row 0.
Magnitudes survey_values(Context& context, const MatrixView& rows, std::size_t index);
Magnitudes survey_values(Context& context, const PagedRows& rows);

/// Adds the values of mixed rows to `survey`. It refuses infinity, and a category that is none.
void survey_mixed(Context& context, const PagedRows& rows, std::span<const Feature> features,
                  Survey& survey);

/// The rows at unit length. It refuses a row without a direction.
OwnedRows unit_rows(Context& context, const MatrixView& rows);
PagedRows unit_rows(Context& context, const PagedRows& rows, const Memory& memory);

/// `survey_values` of `unit_rows`, with no copy of them.
Magnitudes survey_directions(Context& context, const PagedRows& rows);

/// Calls `work` with rows that have been checked, as the metric sees them.
template <class Work>
auto as_measured(Context& context, Metric metric, const MatrixView& rows, const Work& work) {
  return metric == Metric::cosine ? work(unit_rows(context, rows).view()) : work(rows);
}

}  // namespace kentron
