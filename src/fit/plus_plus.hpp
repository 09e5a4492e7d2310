#pragma once

#include "base/context.hpp"
#include "base/random.hpp"
#include "fit/seeds.hpp"

namespace kentron {

/// One row, drawn by weight.
Seeds random_row(Shard& shard, const Space& space, Random& random);

/// Greedy k-means++: each center is the best of 2 + ln k rows drawn by weighted cost. It adds to
/// `seeds` until there are k, or distinct rows run out.
///
/// A pass for each center would be too slow, most of all on a cluster. So one pass draws a pool of
/// rows by their cost, weighted to stand for all rows, and centers are chosen within it until its
/// cost has fallen to a quarter. If the data fits in the pool, this is the textbook algorithm.
void add_plus_plus(Context& context, Shard& shard, const Seeding& seeding, Random& random,
                   Seeds& seeds);

}  // namespace kentron
