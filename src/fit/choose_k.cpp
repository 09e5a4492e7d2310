#include "fit/choose_k.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <utility>

#include "fit/runs.hpp"
#include "fit/search.hpp"
#include "fit/separation.hpp"

namespace kentron {
namespace {

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
constexpr std::int64_t kMostOpenK = 128;

/// Data without groups reaches a silhouette of about 0.4 in two dimensions, and less in more.
constexpr double kClearSilhouette = 0.45;
constexpr double kLeastSilhouette = 0.1;
/// Its score peaks at an end of the range, or is flat.
constexpr double kClearPeak = 1.3;

double calinski_harabasz(const Space& space, double whole, double error, std::int64_t k) {
  const auto rest = static_cast<double>(space.survey().rows) - static_cast<double>(k);
  if (k == 1 || rest == 0 || whole == 0) return kNone;
  // The score is one of variances.
  const double ratio =
      space.metric() == Metric::manhattan ? (whole / error) * (whole / error) : whole / error;
  return (ratio - 1) * rest / static_cast<double>(k - 1);
}

/// Whether `a` is the better choice. The lesser k wins a tie, and any score beats none.
bool beats(const KScore& a, const KScore& b) {
  const auto merit = [](const KScore& score) {
    return std::pair(std::isnan(score.calinski_harabasz) ? -1e300 : score.calinski_harabasz,
                     -score.k);
  };
  return merit(a) > merit(b);
}

/// `apart` counts the chosen clusters that stand apart from all others.
void judge(KChoice& choice, std::int64_t apart) {
  const std::vector<KScore>& scores = choice.scores;
  const KScore& best = *std::ranges::min_element(scores, beats);
  for (const KScore& score : scores) {
    const bool alike = score.calinski_harabasz >= 0.95 * best.calinski_harabasz &&
                       score.silhouette >= best.silhouette - 0.01;
    if (alike && score.k != best.k && best.error > 0) choice.alike.push_back(score.k);
  }
  const KScore& least = scores[scores.front().k == 1 ? 1 : 0];
  const bool rising = best.k == scores.back().k && best.k > least.k && best.error > 0;
  const bool peaks =
      best.calinski_harabasz >=
      kClearPeak * std::fmax(least.calinski_harabasz, scores.back().calinski_harabasz);
  // Rows that are few beside their columns always leave valleys.
  const bool shaped = best.silhouette >= kLeastSilhouette;
  choice.clear =
      !rising && shaped && (best.silhouette >= kClearSilhouette || peaks || apart == best.k);

  choice.verdict = fmt::format("k = {} scores best", best.k);
  if (rising) {
    choice.verdict +=
        ", but it is the greatest that was tried: there may be more groups, or no clear ones.";
  } else if (!choice.clear && shaped && apart > 0) {
    choice.verdict += fmt::format(
        ", but only {} of the clusters stand{} clearly apart: the others run into each other.",
        apart, apart == 1 ? "s" : "");
  } else if (!choice.clear) {
    choice.verdict +=
        ", but the data shows no clear groups: the clusters are one way to divide it, so choose "
        "the k that is most useful.";
  } else if (choice.alike.size() > 6) {
    choice.verdict += fmt::format(", but {} others from {} to {} score alike.", choice.alike.size(),
                                  choice.alike.front(), choice.alike.back());
  } else if (!choice.alike.empty()) {
    choice.verdict += fmt::format(", but k = {} score{} alike.", fmt::join(choice.alike, ", "),
                                  choice.alike.size() == 1 ? "s" : "");
  } else {
    choice.verdict += ".";
  }
}

}  // namespace

Fit choose_k(Context& context, Shard& shard, const Space& space, const FitOptions& options,
             const KRange& range) {
  const auto rows = static_cast<std::int64_t>(space.survey().rows);
  if (rows < 3)
    throw DataError(fmt::format("choosing k takes 3 rows or more, but there are {}", rows));
  // An open range leaves two rows to a cluster, or else scores would only measure how few are left.
  const std::int64_t most_open = std::clamp<std::int64_t>(rows / 2, 2, kMostOpenK);
  std::set<std::int64_t, std::greater<>> ks(range.values.begin(), range.values.end());
  if (range.open) ks.erase(ks.begin(), ks.lower_bound(std::max(most_open, *ks.rbegin())));

  Runs runs(context, shard, space, options, *ks.begin());
  const double whole = space.error(runs.spread().cost);
  Random random(options.seed);
  const Separation separation(context, shard, space, random);
  KChoice choice;
  Fit best;
  KScore best_score;
  while (!ks.empty()) {
    const std::int64_t top = *ks.begin();
    const Seeds seeds = runs.seeds(top, 1);
    Search search(context, shard, seeds, options, 1);
    Matrix centers;
    for (const std::int64_t k : std::exchange(ks, {})) {
      centers = k == top ? search.from_seeds() : search.from_more(centers, runs.weights(), k);
      Fit fit = runs.finish(centers.view(), 1);
      centers = fit.model.centers;
      const KScore score{k, fit.error, calinski_harabasz(space, whole, fit.error, k),
                         k > 1 ? separation.silhouette(fit.labels, k) : kNone};
      choice.scores.push_back(score);
      if (best_score.k > 0 && !beats(score, best_score)) continue;
      best_score = score;
      best = std::move(fit);
    }
    const bool widen = range.open && 4 * best_score.k > 3 * top && best_score.error > 0;
    for (std::int64_t k = top + 1; widen && k <= std::min(2 * top, most_open); ++k) ks.insert(k);
  }
  std::ranges::sort(choice.scores, {}, &KScore::k);
  judge(choice,
        static_cast<std::int64_t>(separation.clusters_apart(best.labels, best.sizes.size())));
  best.choice = std::move(choice);
  return best;
}

}  // namespace kentron
