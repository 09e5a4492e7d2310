#include <algorithm>

#include "fit/best_run.hpp"
#include "fit/choose_k.hpp"
#include "fit/few_rows.hpp"
#include "fit/runs.hpp"
#include "fit/shards.hpp"
#include "fit/used_columns.hpp"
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

Fit fit_on(Context& context, const ReadyShard& ready, const FitOptions& options) {
  return options.k_range ? choose_k(context, *ready.shard, *ready.space, options, *options.k_range)
                         : best_run(context, *ready.shard, *ready.space, options);
}

void label_once(const ReadyShard& ready, const ModelView& model) {
  ready.space->check(model.centers);
  ready.shard->place(model.centers);
  ready.shard->label();
}

Labelling label(const ModelView& model, const MatrixView& rows, std::span<const double> weights,
                const RunOptions& run, bool with_error) {
  Context context(run);
  const ReadyShard ready = open_to_label(context, model, rows, weights, run.device);
  std::optional<Labelling> result;
  if (run.device == Device::cpu) result = label_few_rows(context, model, rows, weights, with_error);
  if (!result) {
    label_once(ready, model);
    const double cost = with_error ? ready.shard->error().value() : 0;
    result = {ready.shard->take_labels(), cost};
  }
  return {std::move(result->labels), ready.space->error(result->error)};
}

}  // namespace

Fit fit(const MatrixView& rows, const FitOptions& options, const RunOptions& run) {
  Context context(run);
  ReadyShard all = open_for_fit(context, rows, options);
  if (!rows.sparse() || options.start) return fit_on(context, all, options);
  // That has checked the rows.
  all.shard.reset();
  const UsedColumns used(rows);
  FitOptions narrow = options;
  // The unused columns count in the mean variance.
  narrow.tol *= static_cast<double>(used.rows().columns) / static_cast<double>(rows.columns);
  Fit found = fit_on(context, open_for_fit(context, used.rows(), narrow), narrow);
  found.model.centers = used.widened(found.model.centers, rows.columns);
  return found;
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

Labels predict(const ModelView& model, const MatrixView& rows, const RunOptions& run) {
  return label(model, rows, {}, run, false).labels;
}

Labelling predict_with_error(const ModelView& model, const MatrixView& rows,
                             std::span<const double> weights, const RunOptions& run) {
  return label(model, rows, weights, run, true);
}

Assessment assess(const ModelView& model, const MatrixView& rows, std::span<const double> weights,
                  const RunOptions& run) {
  Context context(run);
  const ReadyShard ready = open_to_label(context, model, rows, weights, run.device);
  label_once(ready, model);
  Assessment result{{}, ready.shard->costs(), ready.space->error(ready.shard->error().value())};
  for (double& distance : result.distances) distance = ready.space->distance(distance);
  result.labels = ready.shard->take_labels();
  return result;
}

std::string_view version() { return KENTRON_VERSION; }

}  // namespace kentron
