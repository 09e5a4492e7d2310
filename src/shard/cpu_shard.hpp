#pragma once

#include <memory>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// The shard of dense, sparse or mixed rows in host memory or in files.
std::unique_ptr<LocalShard> make_cpu_shard(Context& context, const ShardInput& input);

}  // namespace kentron
