#include "fit/best_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fit/lloyd.hpp"
#include "fit/seeding.hpp"

namespace kentron {
namespace {

/// The mean of the columns' weighted variances: the error of one cluster, for each cell.
double mean_variance(Shard& shard, std::size_t columns) {
  shard.place(Matrix(1, columns).view());
  const double weight = shard.assign().weights.front();
  shard.recenter();
  return shard.error().value() / weight / static_cast<double>(columns);
}

}  // namespace

Fit best_run(Context& context, Shard& shard, const FitOptions& options) {
  const Space space(options.metric, shard.survey());
  const Survey& survey = space.survey();
  if (std::cmp_greater(options.k, survey.rows)) {
    throw DataError(fmt::format("k is {}, but there {} only {} row{}", options.k,
                                survey.rows == 1 ? "is" : "are", survey.rows,
                                survey.rows == 1 ? "" : "s"));
  }
  space.check_fit();
  const std::optional<Matrix> adjusted = options.start ? space.admit(*options.start) : std::nullopt;
  const std::optional<MatrixView> start = adjusted ? adjusted->view() : options.start;
  shard.enter(space);

  Rules rules{.max_iter = options.max_iter};
  if (options.tol > 0) rules.least_shift = options.tol * mean_variance(shard, survey.columns);
  Fit best;
  std::ptrdiff_t empty = 0;
  for (; rules.run <= (options.start ? 1 : options.restarts); ++rules.run) {
    start ? shard.place(*start) : shard.place(seed(context, shard, options, rules.run).view());
    Outcome outcome = lloyd(context, shard, rules);
    const double error = space.error(shard.error().value());
    if (rules.run > 1 && error >= best.error) continue;
    best.model = {shard.centers(), options.metric};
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
                    options.k - empty, options.k, survey.weighted ? " with weight" : ""));
  }
  return best;
}

}  // namespace kentron
