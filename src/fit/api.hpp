#pragma once

// The steps of the public calls, for rows that are not one matrix in memory.

#include "fit/shards.hpp"

namespace kentron {

/// What a shard needs for a fit with these options, which are checked.
ShardInput input_to_fit(PagedRows rows, Paged<double> weights, const FitOptions& options);

/// A whole fit, but for its labels: the shard is left with those.
Fit fit_on(Context& context, Shard& shard, const Space& space, const FitOptions& options);

/// As `fit`, `predict` and `predict_with_error`.
Fit fit_rows(const PagedRows& rows, const FitOptions& options, const RunOptions& run);
Labelling label_rows(const ModelView& model, const PagedRows& rows, std::span<const double> weights,
                     const RunOptions& run, bool with_error);

}  // namespace kentron
