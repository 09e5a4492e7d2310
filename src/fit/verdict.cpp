#include "fit/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kentron {
namespace {

// Data without groups has a silhouette of about 0.6 in one dimension, 0.4 in two and less in more.
// Its score is flat, or peaks at an end of the range.
constexpr double kSureSilhouette = 0.65;
constexpr double kClearSilhouette = 0.45;
/// Clusters that each hold several groups of a grid reach up to this.
constexpr double kPlaneSilhouette = 0.5;
constexpr double kLeastSilhouette = 0.1;
constexpr double kClearPeak = 1.3;
constexpr double kAlike = 0.95;
constexpr std::int64_t kFew = 16;

/// Whether `a` has the higher Calinski-Harabasz score. The lesser k wins a tie, and any score beats
/// none.
bool beats(const KScore& a, const KScore& b) {
  const auto merit = [](const KScore& score) {
    return std::pair(std::isnan(score.calinski_harabasz) ? -1e300 : score.calinski_harabasz,
                     -score.k);
  };
  return merit(a) > merit(b);
}

bool ties(const KScore& a, const KScore& b) {
  return a.calinski_harabasz >= kAlike * b.calinski_harabasz;
}

bool near_top(std::span<const KScore> scores, const KScore& score) {
  return 4 * score.k > 3 * scores.back().k;
}

/// Of the lesser k that are `eligible`, the one whose silhouette leads that of `given` by most, if
/// that is `lead` or more; or else `given`.
template <class Eligible>
const KScore& clearer(std::span<const KScore> scores, const KScore& given, double lead,
                      const Eligible& eligible) {
  const KScore* found = &given;
  for (std::size_t i = 0; scores[i].k < given.k; ++i) {
    const double silhouette = scores[i].silhouette;
    if (silhouette >= std::max(given.silhouette + lead, found->silhouette) && eligible(i))
      found = &scores[i];
  }
  return *found;
}

std::string alike_text(const std::vector<std::int64_t>& alike) {
  if (alike.empty()) return "";
  if (alike.size() > 6)
    return fmt::format("{} others from {} to {} score alike", alike.size(), alike.front(),
                       alike.back());
  return fmt::format("k = {} score{} alike", fmt::join(alike, ", "), alike.size() == 1 ? "s" : "");
}

}  // namespace

const KScore& pick(std::span<const KScore> scores, std::int64_t rows) {
  const KScore& highest = *std::ranges::min_element(scores, beats);
  // In one dimension, and as clusters come down to a few rows, the score grows without end.
  const bool runaway = highest.error > 0 && (near_top(scores, highest) || 5 * highest.k > rows);
  // Without groups it creeps up too, which is no reason to take so many clusters.
  const auto few =
      scores.first(std::ranges::upper_bound(scores, kFew, {}, &KScore::k) - scores.begin());
  if (runaway && highest.k > kFew && !few.empty() && highest.silhouette < kClearSilhouette) {
    const KScore& small = pick(few, rows);
    if (small.silhouette < kClearSilhouette &&
        highest.calinski_harabasz < kClearPeak * small.calinski_harabasz)
      return small;
  }
  const KScore& peak = clearer(scores, highest, 0.15, [&](std::size_t i) {
    return runaway && ties(scores[i], scores[i + 1]) && (i == 0 || beats(scores[i], scores[i - 1]));
  });
  return clearer(scores, peak, 0.05, [&](std::size_t i) { return ties(scores[i], peak); });
}

bool still_rising(std::span<const KScore> scores, const KScore& picked) {
  // With many groups in many dimensions, the score is flat until nearly all are found.
  const double top = scores.back().silhouette;
  const bool silhouette_rises =
      top > picked.silhouette && top > 1.2 * scores[scores.size() / 2].silhouette;
  // So it is with groups that fill a plane, where a small k may lead by chance.
  const bool is_level =
      picked.silhouette < kPlaneSilhouette && std::ranges::any_of(scores, [&](const KScore& score) {
        return near_top(scores, score) && ties(score, picked);
      });
  return picked.error > 0 &&
         (near_top(scores, picked) || is_level || (silhouette_rises && top > 0.03));
}

KChoice judge(std::vector<KScore> scores, const KScore& picked, std::span<const std::size_t> sizes,
              std::size_t apart) {
  KChoice choice;
  for (const KScore& score : scores) {
    const bool alike = ties(score, picked) && score.silhouette >= picked.silhouette - 0.01;
    if (alike && score.k != picked.k && picked.error > 0) choice.alike.push_back(score.k);
  }
  const KScore& least = scores[scores.front().k == 1 ? 1 : 0];
  const bool inside = picked.k > least.k;
  const bool peaks =
      picked.calinski_harabasz >=
      kClearPeak * std::fmax(least.calinski_harabasz, scores.back().calinski_harabasz);
  // Rows that are few beside their columns always leave valleys.
  const bool shaped = picked.silhouette >= kLeastSilhouette;
  const bool clear =
      shaped && (picked.silhouette >= (inside ? kClearSilhouette : kSureSilhouette) || peaks ||
                 apart == sizes.size());
  const std::size_t rows = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});

  std::string doubt;
  if (33 * (rows - *std::ranges::max_element(sizes)) < rows) {
    doubt = "nearly all rows are in one cluster: the others are outliers";
  } else if (inside && picked.k == scores.back().k && picked.error > 0) {
    doubt = "it is the greatest that was tried: there may be more groups, or no clear ones";
  } else if (!clear && shaped && apart > 0) {
    doubt =
        fmt::format("only {} of the clusters stand{} clearly apart: the others run into each other",
                    apart, apart == 1 ? "s" : "");
  } else if (!clear) {
    doubt =
        "the data shows no clear groups: the clusters are one way to divide it, so choose the k "
        "that is most useful";
  }
  choice.clear = doubt.empty();
  if (choice.clear) doubt = alike_text(choice.alike);
  choice.verdict =
      fmt::format("k = {} scores best{}{}.", picked.k, doubt.empty() ? "" : ", but ", doubt);
  choice.scores = std::move(scores);
  return choice;
}

}  // namespace kentron
