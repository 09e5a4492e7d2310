#include "fit/best_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "fit/lloyd.hpp"
#include "fit/seeding.hpp"

namespace kentron {
namespace {

void check_room(const Space& space, std::int64_t k) {
  const std::size_t rows = space.survey().rows;
  if (std::cmp_greater(k, rows)) {
    throw DataError(fmt::format("k is {}, but there {} only {} row{}", k, rows == 1 ? "is" : "are",
                                rows, rows == 1 ? "" : "s"));
  }
  space.check_fit();
}

/// The mean of the columns' weighted variances: the error of one cluster, for each cell.
double mean_variance(Shard& shard, const Space& space) {
  shard.place(Matrix(1, space.width()).view());
  const double weight = shard.assign().weights.front();
  shard.recenter();
  shard.label();
  const double each = shard.error().value() / weight / static_cast<double>(space.survey().columns);
  return space.metric() == Metric::manhattan ? each * each : each;
}

Seeds seeds_of_run(Context& context, Shard& shard, const Space& space, const FitOptions& options,
                   std::int64_t run) {
  Random random(random_bits(options.seed, run));
  const auto k = static_cast<std::size_t>(options.k);
  return seed(context, shard, space, {k, options.init, std::size_t(options.trials), run}, random);
}

/// Numbers the clusters by falling weight. Rows that tie then go to a heavier cluster than before,
/// which may upset the order again, but not for ever.
void put_largest_first(Context& context, Shard& shard, const Space& space, Pass& pass) {
  while (!std::ranges::is_sorted(pass.weights, std::greater())) {
    std::vector<std::size_t> order(pass.weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t j) { return pass.weights[j]; });
    const Matrix centers = shard.centers();
    Matrix sorted(0, centers.columns);
    for (const std::size_t j : order) sorted.append(centers.row(j));
    shard.place(sorted.view());
    pass = assign_and_refill(context, shard, space);
  }
}

}  // namespace

Seeds first_seeds(Context& context, Shard& shard, const Space& space, const FitOptions& options) {
  check_room(space, options.k);
  return seeds_of_run(context, shard, space, options, 1);
}

Fit best_run(Context& context, Shard& shard, const Space& space, const FitOptions& options) {
  check_room(space, options.k);
  const std::optional<Matrix> adjusted = options.start ? space.admit(*options.start) : std::nullopt;
  const std::optional<MatrixView> start = adjusted ? adjusted->view() : options.start;

  Rules rules{.max_iter = options.max_iter};
  if (options.tol > 0) rules.least_shift = options.tol * mean_variance(shard, space);
  Fit best;
  std::ptrdiff_t empty = 0;
  for (; rules.run <= (start ? 1 : options.restarts); ++rules.run) {
    start ? shard.place(*start)
          : shard.place(seeds_of_run(context, shard, space, options, rules.run).centers.view());
    Outcome outcome = lloyd(context, shard, space, rules);
    if (options.largest_first && !start)
      put_largest_first(context, shard, space, outcome.last_pass);
    const double error = space.error(shard.error().value());
    if (rules.run > 1 && error >= best.error) continue;
    best.model = {shard.centers(), options.metric, options.features};
    best.labels = shard.take_labels();
    best.sizes = std::move(outcome.last_pass.sizes);
    best.error = error;
    best.iterations = outcome.iterations;
    best.converged = outcome.converged;
    empty = std::ranges::count(outcome.last_pass.weights, 0.0);
  }
  if (empty > 0) {
    space.check_resolution();
    best.warnings.push_back(
        fmt::format("only {} of the {} clusters could be filled: there are no more distinct rows{}",
                    options.k - empty, options.k, space.survey().weighted ? " with weight" : ""));
  }
  return best;
}

}  // namespace kentron
