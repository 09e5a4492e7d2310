#pragma once

#include <memory>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// The shard of dense rows that a GPU works on. They may lie in host or in device memory.
std::unique_ptr<LocalShard> make_cuda_shard(Context& context, const ShardInput& input);

}  // namespace kentron
