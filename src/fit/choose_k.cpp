#include "fit/choose_k.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "fit/runs.hpp"
#include "fit/search.hpp"
#include "fit/separation.hpp"
#include "fit/verdict.hpp"

namespace kentron {
namespace {

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
constexpr std::int64_t kMostOpenK = 128;

double calinski_harabasz(const Space& space, double ratio, std::int64_t rows, std::int64_t k) {
  if (k == 1 || k >= rows) return kNone;
  return (space.as_square(ratio) - 1) * static_cast<double>(rows - k) / static_cast<double>(k - 1);
}

}  // namespace

Fit choose_k(Context& context, Shard& shard, const Space& space, const FitOptions& options,
             const KRange& range) {
  const auto rows = static_cast<std::int64_t>(space.survey().rows - space.survey().weightless);
  if (rows < 3)
    throw DataError(fmt::format("choosing k takes 3 rows or more, but there are {}", rows));
  // An open range leaves five rows to a cluster, or scores would only measure how few are left.
  const std::int64_t most_open =
      std::clamp<std::int64_t>(rows / 5, std::min<std::int64_t>(rows - 1, 4), kMostOpenK);
  std::set<std::int64_t, std::greater<>> ks(range.values.begin(), range.values.end());
  if (range.open) ks.erase(ks.begin(), ks.lower_bound(std::max(most_open, *ks.rbegin())));

  Runs runs(context, shard, space, options, *ks.begin());
  const double whole = space.error(runs.spread().cost);
  Random random(options.seed);
  const Separation separation(context, shard, space, random);
  std::vector<KScore> scores;
  std::map<std::int64_t, Fit> fits;
  while (!ks.empty()) {
    const std::int64_t top = *ks.begin();
    const Seeds seeds = runs.seeds(top, 1);
    Search search(context, shard, seeds, options, 1);
    const Fit* last = nullptr;
    for (const std::int64_t k : std::exchange(ks, {})) {
      const Matrix start = last == nullptr
                               ? search.from_seeds()
                               : search.from_more(last->model.centers, last->weights, k);
      const Fit& fit = fits[k] = runs.finish(start.view(), 1);
      last = &fit;
      const KScore score{k, fit.error, calinski_harabasz(space, whole / fit.error, rows, k),
                         k > 1 ? separation.silhouette(fit.model.centers) : kNone};
      scores.push_back(score);
    }
    std::ranges::sort(scores, {}, &KScore::k);
    if (!range.open || !still_rising(scores, pick(scores, rows))) break;
    for (std::int64_t k = top + 1; k <= std::min(2 * top, most_open); ++k) ks.insert(k);
  }
  const KScore picked = pick(scores, rows);
  Fit best = std::move(fits.at(picked.k));
  shard.place(best.model.centers.view());
  shard.label();
  best.choice =
      judge(std::move(scores), picked, best.sizes, separation.clusters_apart(best.model.centers));
  return best;
}

}  // namespace kentron
