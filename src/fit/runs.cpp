#include "fit/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "fit/momentum.hpp"
#include "fit/search_plan.hpp"
#include "fit/seeding.hpp"

namespace kentron {
namespace {

/// A mean is not what a gap is nearest to, so with kept gaps the error may rise, and go round for
/// ever. This ends at the best centers that it has seen once it finds no better.
Outcome lloyd_while_it_gains(Context& context, Shard& shard, const Space& space,
                             const Rules& rules) {
  constexpr std::int64_t kPatience = 10;
  Matrix best;
  double least = std::numeric_limits<double>::infinity();
  std::int64_t fruitless = 0;
  Rules watched = rules;
  watched.enough = [&](const Pass& pass) {
    ++fruitless;
    if (const double error = shard.error().value(); error < least) {
      least = error;
      best = shard.centers();
      fruitless = 0;
    }
    return pass.moved == 0 || fruitless == kPatience;
  };
  const Outcome outcome = lloyd(context, shard, space, watched);
  shard.place(best.view());
  return {outcome.iterations, outcome.converged, assign_and_refill(context, shard, space)};
}

}  // namespace

Runs::Runs(Context& context, Shard& shard, const Space& space, const FitOptions& options,
           std::int64_t most)
    : context_(context), shard_(shard), space_(space), options_(options) {
  space.check_fit(most);
  if (options.tol == 0) return;
  const Spread all = spread();
  const double each = all.cost / all.weight / static_cast<double>(space.survey().columns);
  least_shift_ = options.tol * space.as_square(each);
}

Runs::Spread Runs::spread() {
  shard_.place(Matrix(1, space_.width()).view());
  const double weight = shard_.assign().weights.front();
  shard_.recenter();
  shard_.label();
  return {shard_.error().value(), weight};
}

Seeds Runs::seeds(std::size_t k, std::int64_t run) {
  Random random(random_bits(options_.seed, run));
  auto trials = static_cast<std::size_t>(options_.trials);
  // Where clusters are small, trials take most of a fit, and a search mends more than they would.
  const bool small = space_.survey().rows < 50 * k && k > 100;
  if (trials == 0 && small && SearchPlan(space_, k, options_).surplus > 0) trials = 2;
  return seed(context_, shard_, space_, {k, options_.init, trials, run}, random);
}

Fit Runs::finish(const MatrixView& centers, std::int64_t run) {
  shard_.place(centers);
  const bool plain = options_.start || !searches(options_);
  const auto iterate = plain                  ? lloyd
                       : space_.survey().gaps ? lloyd_while_it_gains
                                              : lloyd_with_momentum;
  auto [iterations, converged, pass] =
      iterate(context_, shard_, space_, {options_.max_iter, least_shift_, run});
  if (options_.largest_first && !options_.start) put_largest_first(pass);
  const double error = space_.error(shard_.error().value());
  Fit fit{{shard_.centers(), options_.metric, options_.features},
          {},
          std::move(pass.sizes),
          error,
          iterations,
          converged};
  fit.weights = std::move(pass.weights);
  if (const auto empty = std::ranges::count(fit.weights, 0.0); empty > 0) {
    space_.check_resolution();
    fit.warnings.push_back(fmt::format(
        "only {} of the {} clusters could be filled: there are no more distinct rows{}",
        centers.rows - empty, centers.rows, space_.survey().weighted ? " with weight" : ""));
  }
  return fit;
}

/// Numbers the clusters by falling weight. Rows that tie then go to a heavier cluster than before,
/// which may upset the order again, but not for ever.
void Runs::put_largest_first(Pass& pass) {
  while (!std::ranges::is_sorted(pass.weights, std::greater())) {
    std::vector<std::size_t> order(pass.weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t j) { return pass.weights[j]; });
    const Matrix centers = shard_.centers();
    Matrix sorted(0, centers.columns);
    for (const std::size_t j : order) sorted.append(centers.row(j));
    shard_.place(sorted.view());
    pass = assign_and_refill(context_, shard_, space_);
  }
}

}  // namespace kentron
