#pragma once

#include <memory>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// A shard that has been surveyed and has entered its space.
struct ReadyShard {
  std::unique_ptr<Space> space;
  std::unique_ptr<Shard> shard;
};

/// The only place that knows which kinds of shard there are. It checks the input.
ReadyShard open_shard(Context& context, const ShardInput& input, Device device);

}  // namespace kentron
