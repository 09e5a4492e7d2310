#include "fit/lloyd.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "fit/distinct_rows.hpp"

namespace kentron {

Pass assign_and_refill(Context& context, Shard& shard, const Space& space) {
  std::vector<std::size_t> refilled;
  for (std::size_t moved = 0;; context.check_interrupt()) {
    Pass pass = shard.assign();
    pass.moved = moved += pass.moved;
    pass.refilled = refilled;
    const auto empty = std::count(pass.weights.begin(), pass.weights.end(), 0.0);
    if (empty == 0) return pass;
    const Matrix farthest =
        distinct_rows(shard, space, {Ranking::By::distance, std::size_t(empty)}).centers;
    if (farthest.rows == 0) return pass;
    Matrix centers = shard.centers();
    for (std::size_t j = 0, used = 0; used < farthest.rows; ++j) {
      if (pass.weights[j] > 0) continue;
      std::ranges::copy(farthest.row(used++), centers.row(j).begin());
      refilled.push_back(j);
    }
    shard.place(centers.view());
  }
}

Outcome lloyd(Context& context, Shard& shard, const Space& space, const Rules& rules) {
  const auto assign = [&] {
    return rules.refill ? assign_and_refill(context, shard, space) : shard.assign();
  };
  Pass pass = assign();
  for (std::int64_t iteration = 1;; ++iteration) {
    context.report({Progress::Stage::iterating, rules.run, iteration, pass.moved});
    const std::vector<double> moves = shard.recenter();
    const double shift = std::accumulate(moves.begin(), moves.end(), 0.0);
    bool converged = rules.finished ? rules.finished(pass) : shift <= rules.least_shift;
    if (shift > 0 || rules.finished) pass = assign();
    if (rules.enough) converged |= rules.enough(pass);
    if (converged || iteration == rules.max_iter) {
      return {iteration, converged || pass.moved == 0, pass};
    }
  }
}

}  // namespace kentron
