#pragma once

#include <cstdint>
#include <span>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// `centers`, with each number of the `changed` clusters replaced by the median of their rows.
Matrix medians(Context& context, const ShardInput& input, const Space& space, const Labels& labels,
               std::span<const std::uint8_t> changed, Matrix centers);

}  // namespace kentron
