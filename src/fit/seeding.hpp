#pragma once

#include "base/context.hpp"
#include "base/random.hpp"
#include "fit/seeds.hpp"

namespace kentron {

/// k rows to start from. They are distinct and have weight; where such rows run out, the first is
/// repeated. It takes a few passes whatever k is, and leaves other centers placed in the shard.
Seeds seed(Context& context, Shard& shard, const Space& space, const Seeding& seeding,
           Random& random);

}  // namespace kentron
