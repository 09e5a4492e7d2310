#include "fit/moves.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/distance.hpp"
#include "fit/lloyd.hpp"
#include "fit/regions.hpp"
#include "fit/ward.hpp"
#include "shard/scanner.hpp"

namespace kentron {
namespace {

/// Hartigan's moves gain about this share of the error, over the number of rows in a cluster.
constexpr double kHartiganGain = 5e-3;
constexpr int kMostRounds = 10;
/// A step that comes back to the very solution that it left is a strong sign that none is better.
constexpr std::size_t kFailuresForReturn = 3;

}  // namespace

Moves::Moves(Context& context, StandIn& stand_in, double precision, Random& random)
    : context_(context),
      stand_in_(stand_in),
      shard_(*stand_in.shard),
      space_(*stand_in.space),
      precision_(precision),
      random_(random) {}

Pass Moves::run(std::int64_t iterations) {
  Outcome outcome = lloyd(context_, shard_, space_,
                          {.max_iter = iterations, .least_shift = least_shift_, .run = 0});
  passes_ += static_cast<double>(outcome.iterations + 2);
  return std::move(outcome.last_pass);
}

Solution Moves::read() {
  Solution solution{shard_.centers(), shard_.labels().vector(), shard_.costs()};
  const std::vector<double>& weights = stand_in_.weights;
  for (std::size_t i = 0; i < weights.size(); ++i) solution.costs[i] *= weights[i];
  solution.error =
      InOrder()(solution.costs.size(), [&](std::size_t i) { return solution.costs[i]; });
  passes_ += 1;
  return solution;
}

/// The solution's centers, and up to `count` more on rows drawn by their cost.
Matrix Moves::grown(const Solution& solution, std::size_t count) {
  std::vector<double> marks(std::min(count, solution.costs.size() - solution.centers.rows));
  for (double& mark : marks) mark = random_.fraction() * solution.error;
  std::ranges::sort(marks);
  Matrix centers = solution.centers;
  double total = 0;
  auto mark = marks.begin();
  for (std::size_t i = 0; i < solution.costs.size() && mark != marks.end(); ++i) {
    total += solution.costs[i];
    if (total <= *mark) continue;
    space_.stand_on(stand_in_.rows.view(), i, centers);
    mark = std::lower_bound(mark, marks.end(), total);
  }
  return centers;
}

Matrix Moves::shrink(const Matrix& centers, std::size_t k, std::int64_t iterations) {
  passes_ += static_cast<double>(iterations + 3);
  return settle_and_merge(context_, shard_, space_, centers, k, iterations);
}

Solution Moves::start(const Matrix& seeds, std::size_t surplus) {
  shard_.place(seeds.view());
  shard_.label();
  return descend(shrink(grown(read(), surplus), seeds.rows, 2));
}

Solution Moves::descend(const Matrix& centers, double rival) {
  shard_.place(centers.view());
  Pass pass = run(3);
  Solution solution = read();
  const auto k = static_cast<double>(centers.rows);
  const double mean_cost =
      solution.error / std::accumulate(pass.weights.begin(), pass.weights.end(), 0.0);
  least_shift_ = precision_ * k * space_.as_square(mean_cost);
  const bool by_single_rows =
      stand_in_.whole && space_.metric() == Metric::euclidean && !Scanner::serves(space_) &&
      static_cast<double>(solution.costs.size()) < k * kHartiganGain / precision_;
  if (by_single_rows && !hartigan_) hartigan_.emplace(context_, stand_in_);

  for (int round = 0; round < kMostRounds && solution.error > 0; ++round) {
    pass = by_single_rows ? hartigan_->improve(pass, passes_) : run(4);
    const double before = solution.error;
    solution = read();
    const double gain = before - solution.error;
    if (passes_ > limit_) break;
    if (gain < 3 * precision_ * solution.error || solution.error - 2 * gain > rival) break;
  }
  return solution;
}

void Moves::climb(Solution& solution, double passes, std::size_t patience) {
  const std::size_t k = solution.centers.rows;
  const double end = passes_ + passes;
  for (std::size_t failures = 0; passes_ < end && failures < patience && solution.error > 0;) {
    const double before = solution.error;
    const double least_gain = 3 * precision_ * before;
    Solution next = descend(shrink(grown(solution, k), k, 3), before);
    const bool returned = std::abs(next.error - before) < least_gain;
    const Matrix crossed = cross_regions(solution, next, 20 * precision_ * before);
    if (next.error < solution.error) solution = std::move(next);
    if (crossed.rows > 0) {
      next = descend(crossed, solution.error);
      if (next.error < solution.error) solution = std::move(next);
    }
    failures += returned ? kFailuresForReturn : 1;
    if (solution.error < before - least_gain) failures = 0;
  }
}

}  // namespace kentron
