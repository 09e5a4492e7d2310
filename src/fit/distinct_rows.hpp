#pragma once

#include "shard/shard.hpp"

namespace kentron {

/// Rows in order of priority, each unlike those before it. There are `ranking.count` at most, fewer
/// where many rows are equal, and none only if no row has any priority.
Matrix distinct_rows(Shard& shard, Ranking ranking);

}  // namespace kentron
