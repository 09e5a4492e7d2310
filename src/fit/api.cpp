#include <algorithm>

#include "fit/best_run.hpp"
#include "fit/choose_k.hpp"
#include "fit/runs.hpp"
#include "fit/shards.hpp"
#include "kentron/kentron.hpp"
#include "shard/host_rows.hpp"

namespace kentron {
namespace {

ReadyShard open_for_fit(Context& context, const MatrixView& rows, const FitOptions& options) {
  validate(options);
  const std::int64_t most =
      options.k_range ? *std::ranges::max_element(options.k_range->values) : options.k;
  return open_shard(context,
                    {.rows = rows,
                     .weights = options.weights,
                     .metric = options.metric,
                     .features = options.features,
                     .clusters = static_cast<std::size_t>(most)},
                    context.options().device);
}

/// Labels the rows once, and returns what `read` takes from the shard.
template <class Read>
auto with_labels(const Model& model, const MatrixView& rows, std::span<const double> weights,
                 const RunOptions& run, const Read& read) {
  Context context(run);
  const auto [space, shard] = open_shard(context,
                                         {.rows = rows,
                                          .weights = weights,
                                          .metric = model.metric,
                                          .features = model.features,
                                          .clusters = model.centers.rows,
                                          .revisited = false},
                                         run.device);
  space->check(model.centers.view());
  shard->place(model.centers.view());
  shard->label();
  return read(*shard, *space);
}

}  // namespace

Fit fit(const MatrixView& rows, const FitOptions& options, const RunOptions& run) {
  Context context(run);
  const auto [space, shard] = open_for_fit(context, rows, options);
  if (options.k_range) return choose_k(context, *shard, *space, options, *options.k_range);
  return best_run(context, *shard, *space, options);
}

std::vector<std::size_t> starting_rows(const MatrixView& rows, const FitOptions& options,
                                       const RunOptions& run) {
  Context context(run);
  const auto [space, shard] = open_for_fit(context, rows, options);
  FitOptions plain = options;
  plain.effort = Effort::plain;
  plain.tol = 0;
  return indices_of(Runs(context, *shard, *space, plain, plain.k).seeds(plain.k, 1).rows, 0);
}

Labels predict(const Model& model, const MatrixView& rows, const RunOptions& run) {
  return with_labels(model, rows, {}, run,
                     [](Shard& shard, const Space&) { return shard.take_labels(); });
}

Assessment assess(const Model& model, const MatrixView& rows, std::span<const double> weights,
                  const RunOptions& run) {
  return with_labels(model, rows, weights, run, [](Shard& shard, const Space& space) {
    Assessment result{{}, shard.costs(), space.error(shard.error().value())};
    for (double& distance : result.distances) distance = space.distance(distance);
    result.labels = shard.take_labels();
    return result;
  });
}

std::string_view version() { return KENTRON_VERSION; }

}  // namespace kentron
