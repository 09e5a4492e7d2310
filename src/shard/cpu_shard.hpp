#pragma once

#include <memory>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// The shard of dense rows in host memory.
std::unique_ptr<Shard> make_cpu_shard(Context& context, const ShardInput& input);

}  // namespace kentron
