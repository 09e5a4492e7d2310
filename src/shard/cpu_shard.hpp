#pragma once

#include <memory>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// A shard whose labels can be read where they lie.
class HostShard : public Shard {
 public:
  virtual const Labels& labels() = 0;
};

/// The shard of dense, sparse or mixed rows in host memory.
std::unique_ptr<HostShard> make_cpu_shard(Context& context, const ShardInput& input);

}  // namespace kentron
