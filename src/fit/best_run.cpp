#include "fit/best_run.hpp"

#include <utility>

#include "fit/runs.hpp"
#include "fit/search.hpp"

namespace kentron {

Fit best_run(Context& context, Shard& shard, const Space& space, const FitOptions& options) {
  const std::optional<Matrix> adjusted = options.start ? space.admit(*options.start) : std::nullopt;
  Runs runs(context, shard, space, options, options.k);
  if (options.start) return runs.finish(adjusted ? adjusted->view() : *options.start, 1);
  Fit best;
  bool best_is_last = true;
  for (std::int64_t run = 1; run <= options.restarts; ++run) {
    const Seeds seeds = runs.seeds(options.k, run);
    const Matrix centers = Search(context, shard, seeds, options, run).from_seeds();
    Fit fit = runs.finish(centers.view(), run);
    best_is_last = run == 1 || fit.error < best.error;
    if (best_is_last) best = std::move(fit);
  }
  if (best_is_last) return best;
  shard.place(best.model.centers.view());
  shard.label();
  return best;
}

}  // namespace kentron
