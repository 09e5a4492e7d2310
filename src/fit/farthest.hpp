#pragma once

#include "base/context.hpp"
#include "fit/seeds.hpp"

namespace kentron {

/// Adds, again and again, the row that is farthest from `seeds`, until there are k or distinct rows
/// run out. A pass fetches the farthest rows, and serves until one outside them could be farther.
void add_farthest(Context& context, Shard& shard, std::size_t k, Seeds& seeds);

}  // namespace kentron
