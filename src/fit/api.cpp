#include "fit/api.hpp"

#include <algorithm>

#include "fit/best_run.hpp"
#include "fit/choose_k.hpp"
#include "fit/few_rows.hpp"
#include "fit/runs.hpp"
#include "fit/used_columns.hpp"
#include "shard/host_rows.hpp"

namespace kentron {
namespace {

ReadyShard open_for_fit(Context& context, const PagedRows& rows, const FitOptions& options) {
  return open_shard(context, input_to_fit(rows, options.weights, options),
                    context.options().device);
}

Fit fit_with_labels(Context& context, ReadyShard ready, const FitOptions& options) {
  Fit found = fit_on(context, *ready.shard, *ready.space, options);
  found.labels = ready.take_labels().to_vector();
  return found;
}

void label_once(const ReadyShard& ready, const ModelView& model) {
  ready.space->check(model.centers);
  ready.shard->place(model.centers);
  ready.shard->label();
}

}  // namespace

ShardInput input_to_fit(PagedRows rows, Paged<double> weights, const FitOptions& options) {
  validate(options);
  const std::int64_t most =
      options.k_range ? *std::ranges::max_element(options.k_range->values) : options.k;
  return {std::move(rows), std::move(weights), options.metric, options.features,
          static_cast<std::size_t>(most)};
}

Fit fit_on(Context& context, Shard& shard, const Space& space, const FitOptions& options) {
  return options.k_range ? choose_k(context, shard, space, options, *options.k_range)
                         : best_run(context, shard, space, options);
}

Labelling label_rows(const ModelView& model, const PagedRows& rows, std::span<const double> weights,
                     const RunOptions& run, bool with_error) {
  Context context(run);
  ReadyShard ready = open_to_label(context, model, rows, weights, run.device);
  std::optional<Labelling> result;
  if (run.device == Device::cpu && rows.in_one_window())
    result = label_few_rows(context, model, rows.window(0, rows.size()).rows, weights, with_error);
  if (!result) {
    label_once(ready, model);
    const double cost = with_error ? ready.shard->error().value() : 0;
    result = {ready.take_labels().to_vector(), cost};
  }
  return {std::move(result->labels), ready.space->error(result->error)};
}

Fit fit_rows(const PagedRows& rows, const FitOptions& options, const RunOptions& run) {
  Context context(run);
  ReadyShard all = open_for_fit(context, rows, options);
  const MatrixView& shape = rows.shape();
  if (!shape.sparse() || options.start) return fit_with_labels(context, std::move(all), options);
  // That has checked the rows.
  all.shard.reset();
  const UsedColumns used(shape);
  FitOptions narrow = options;
  // The unused columns count in the mean variance.
  narrow.tol *= static_cast<double>(used.rows().columns) / static_cast<double>(shape.columns);
  Fit found = fit_with_labels(context, open_for_fit(context, used.rows(), narrow), narrow);
  found.model.centers = used.widened(found.model.centers, shape.columns);
  return found;
}

Fit fit(const MatrixView& rows, const FitOptions& options, const RunOptions& run) {
  return fit_rows(rows, options, run);
}

std::vector<std::size_t> starting_rows(const MatrixView& rows, const FitOptions& options,
                                       const RunOptions& run) {
  Context context(run);
  const auto [space, shard] = open_for_fit(context, rows, options);
  FitOptions plain = options;
  plain.effort = Effort::plain;
  plain.tol = 0;
  return places_of(Runs(context, *shard, *space, plain, plain.k).seeds(plain.k, 1).rows, rows);
}

Labels predict(const ModelView& model, const MatrixView& rows, const RunOptions& run) {
  return label_rows(model, rows, {}, run, false).labels;
}

Labelling predict_with_error(const ModelView& model, const MatrixView& rows,
                             std::span<const double> weights, const RunOptions& run) {
  return label_rows(model, rows, weights, run, true);
}

Assessment assess(const ModelView& model, const MatrixView& rows, std::span<const double> weights,
                  const RunOptions& run) {
  Context context(run);
  ReadyShard ready = open_to_label(context, model, rows, weights, run.device);
  label_once(ready, model);
  Assessment result{{}, ready.shard->costs(), ready.space->error(ready.shard->error().value())};
  for (double& distance : result.distances) distance = ready.space->distance(distance);
  result.labels = ready.take_labels().to_vector();
  return result;
}

std::string_view version() { return KENTRON_VERSION; }

}  // namespace kentron
