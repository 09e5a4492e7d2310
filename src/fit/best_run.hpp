#pragma once

#include "base/context.hpp"
#include "kentron/kentron.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// A whole fit on a new shard: the start, Lloyd's algorithm, and the best of the restarts.
Fit best_run(Context& context, Shard& shard, const FitOptions& options);

}  // namespace kentron
