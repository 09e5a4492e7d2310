#pragma once

#include "fit/seeds.hpp"

namespace kentron {

/// Rows in order of priority, each unlike those before it. There are `ranking.count` at most, fewer
/// where many rows are equal, and none only if no row has any priority.
Seeds distinct_rows(Shard& shard, const Space& space, Ranking ranking);

}  // namespace kentron
