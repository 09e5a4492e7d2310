#pragma once

#include <vector>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// Merges the two clusters whose union adds the least error (Ward's rule) until `k` are left, and
/// returns their centers.
Matrix merge_down(Context& context, const Space& space, Matrix centers, std::vector<double> weights,
                  std::size_t k);

/// Lets any number of centers settle on the shard's rows for some iterations, and merges them down.
Matrix settle_and_merge(Context& context, Shard& shard, const Space& space, const Matrix& centers,
                        std::size_t k, std::int64_t iterations);

}  // namespace kentron
