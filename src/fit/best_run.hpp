#pragma once

#include "base/context.hpp"
#include "kentron/kentron.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// A whole fit on a shard that has entered `space`: the start, the search, Lloyd's algorithm, and
/// the best of the restarts. The shard is left with its labels.
Fit best_run(Context& context, Shard& shard, const Space& space, const FitOptions& options);

}  // namespace kentron
