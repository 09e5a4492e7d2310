#pragma once

#include <cstdint>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

struct Rules {
  std::int64_t max_iter = 0;
  /// The run ends when the centers' squared moves add up to no more.
  double least_shift = 0;
  /// Which restart this is, for reports of progress.
  std::int64_t run = 1;
};

struct Outcome {
  std::int64_t iterations = 0;
  bool converged = false;
  Pass last_pass;
};

/// Lloyd's algorithm, from the centers placed in `shard`. It leaves the shard with labels that
/// belong to its centers, and with no empty cluster unless distinct rows have run out.
Outcome lloyd(Context& context, Shard& shard, const Rules& rules);

}  // namespace kentron
