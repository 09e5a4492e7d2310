#pragma once

#include <memory>

#include "base/context.hpp"
#include "kentron/kentron.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// A shard that has been surveyed and has entered its space.
struct ReadyShard {
  std::unique_ptr<Space> space;
  std::unique_ptr<Shard> shard;
};

/// The only place that knows which kinds of shard there are. It checks the input.
ReadyShard open_shard(Context& context, const ShardInput& input, Device device);

/// For one pass against a model's centers, which are still to be checked and placed.
ReadyShard open_to_label(Context& context, const ModelView& model, const MatrixView& rows,
                         std::span<const double> weights, Device device);

}  // namespace kentron
