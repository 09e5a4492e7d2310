#pragma once

#include <cstdint>
#include <functional>

#include "base/context.hpp"
#include "shard/shard.hpp"

namespace kentron {

struct Rules {
  std::int64_t max_iter = 0;
  /// The run ends when the centers' squared moves add up to no more.
  double least_shift = 0;
  /// Which restart this is, for reports of progress, or 0 for none.
  std::int64_t run = 1;
  /// Whether empty clusters get new centers.
  bool refill = true;
  /// In place of `least_shift`, if set. It is called after each move of the centers, while the
  /// labels are still those that they came from, and may place other centers.
  std::function<bool(const Pass&)> finished{};
  /// If set, it is called once the rows are labelled after each move, and may end the run too.
  std::function<bool(const Pass&)> enough{};
};

struct Outcome {
  std::int64_t iterations = 0;
  bool converged = false;
  Pass last_pass;
};

/// Assigns the rows, and moves the centers of empty clusters onto the farthest rows until none is
/// empty. Each round lowers a row's cost to its least and moves no weighted row away, so it ends.
Pass assign_and_refill(Context& context, Shard& shard, const Space& space);

/// Lloyd's algorithm, from the centers placed in `shard`. It leaves the shard with labels that
/// belong to its centers, and with no empty cluster unless distinct rows have run out.
Outcome lloyd(Context& context, Shard& shard, const Space& space, const Rules& rules);

}  // namespace kentron
