#pragma once

#include "base/context.hpp"
#include "kentron/kentron.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// Fits each k of `range`, from the greatest down so that each starts from the one before, and
/// returns the fit that scores best. The shard is left with its labels.
Fit choose_k(Context& context, Shard& shard, const Space& space, const FitOptions& options,
             const KRange& range);

}  // namespace kentron
