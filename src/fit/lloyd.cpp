#include "fit/lloyd.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "fit/distinct_rows.hpp"

namespace kentron {
namespace {

/// Assigns the rows, and moves the centers of empty clusters onto the farthest rows until none is
/// empty. Each round brings a row to distance zero and moves no weighted row away, so it ends.
Pass assign_and_refill(Context& context, Shard& shard) {
  for (std::size_t moved = 0;; context.check_interrupt()) {
    Pass pass = shard.assign();
    pass.moved = moved += pass.moved;
    const auto empty = std::count(pass.weights.begin(), pass.weights.end(), 0.0);
    if (empty == 0) return pass;
    const Matrix farthest = distinct_rows(shard, {Ranking::By::distance, std::size_t(empty)});
    if (farthest.rows == 0) return pass;
    Matrix centers = shard.centers();
    for (std::size_t j = 0, used = 0; used < farthest.rows; ++j) {
      if (pass.weights[j] == 0) std::ranges::copy(farthest.row(used++), centers.row(j).begin());
    }
    shard.place(centers.view());
  }
}

}  // namespace

Outcome lloyd(Context& context, Shard& shard, const Rules& rules) {
  Pass pass = assign_and_refill(context, shard);
  for (std::int64_t iteration = 1;; ++iteration) {
    context.report({Progress::Stage::iterating, rules.run, iteration, pass.moved});
    const std::vector<double> moves = shard.recenter();
    const double shift = std::accumulate(moves.begin(), moves.end(), 0.0);
    if (shift > 0) pass = assign_and_refill(context, shard);
    const bool converged = shift <= rules.least_shift;
    if (converged || iteration == rules.max_iter) {
      return {iteration, converged || pass.moved == 0, pass};
    }
  }
}

}  // namespace kentron
