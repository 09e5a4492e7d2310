#pragma once

#include <cstddef>
#include <cstdint>

#include "base/context.hpp"
#include "base/random.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// Greedy k-means++: each center is the best of 2 + ln k rows drawn by weighted squared distance.
/// Fewer than k come back if distinct rows run out.
///
/// A pass for each center would be too slow, most of all on a cluster. So one pass draws a pool of
/// rows by their cost, weighted to stand for all rows, and centers are chosen within it until its
/// cost has fallen to a quarter. If the data fits in the pool, this is the textbook algorithm.
Matrix plus_plus(Context& context, Shard& shard, std::size_t k, Random& random, std::int64_t run);

}  // namespace kentron
