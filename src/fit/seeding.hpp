#pragma once

#include <cstddef>
#include <cstdint>

#include "base/context.hpp"
#include "base/random.hpp"
#include "shard/shard.hpp"

namespace kentron {

/// k rows to start from. They are distinct and have weight; where such rows run out, the first is
/// repeated. It takes a few passes whatever k is, and leaves other centers placed in the shard.
Matrix seed(Context& context, Shard& shard, const FitOptions& options, std::int64_t run);

}  // namespace kentron
