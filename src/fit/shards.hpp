#pragma once

#include <memory>

#include "base/context.hpp"
#include "kentron/kentron.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// A shard that has been surveyed and has entered its space.
struct ReadyShard {
  /// The last call: it ends the shard, so that labels in memory are not copied.
  Paged<std::int32_t> take_labels();

  std::unique_ptr<Space> space;
  std::unique_ptr<LocalShard> shard;
};

/// The only place that knows which kinds of shard there are. It checks the input.
std::unique_ptr<LocalShard> make_shard(Context& context, const ShardInput& input, Device device);

/// For a shard that has all the rows.
ReadyShard open_shard(Context& context, const ShardInput& input, Device device);

/// For rows that a shard in the space `like` gave. They stay in memory, on the CPU.
ReadyShard open_fetched(Context& context, const MatrixView& rows, std::span<const double> weights,
                        const Space& like);

/// For one pass against a model's centers, which are still to be checked and placed.
ReadyShard open_to_label(Context& context, const ModelView& model, const PagedRows& rows,
                         std::span<const double> weights, Device device);

}  // namespace kentron
