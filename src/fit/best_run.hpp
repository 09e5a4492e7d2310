#pragma once

#include "base/context.hpp"
#include "fit/seeds.hpp"
#include "kentron/kentron.hpp"

namespace kentron {

/// A whole fit on a shard that has entered `space`: the start, Lloyd's algorithm, and the best of
/// the restarts.
Fit best_run(Context& context, Shard& shard, const Space& space, const FitOptions& options);

/// Where the first run of a plain fit starts.
Seeds first_seeds(Context& context, Shard& shard, const Space& space, const FitOptions& options);

}  // namespace kentron
