#pragma once

#include "fit/lloyd.hpp"

namespace kentron {

/// `lloyd`, but a center that keeps its direction is carried on past its mean (Nesterov's
/// momentum). Where Lloyd's algorithm would creep, that ends sooner and lower. The last moves are
/// plain, so the centers end as means. Only dense means are carried; other centers move as usual.
Outcome lloyd_with_momentum(Context& context, Shard& shard, const Space& space, const Rules& rules);

}  // namespace kentron
