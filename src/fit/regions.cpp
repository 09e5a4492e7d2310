#include "fit/regions.hpp"

#include <algorithm>
#include <numeric>

#include "fit/sets.hpp"

namespace kentron {
namespace {

struct Region {
  /// From taking the other's centers.
  double gain = 0;
  std::ptrdiff_t more_centers = 0;
  bool taken = false;
};

/// Joins the clusters of the two solutions that share a fifth of the rows of either. The other's
/// are numbered from k.
Sets overlapping(const Solution& base, const Solution& other) {
  const std::size_t k = base.centers.rows;
  std::vector<std::size_t> sizes(2 * k);
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> shared(k);
  for (std::size_t i = 0; i < base.labels.size(); ++i) {
    const std::size_t b = k + other.labels[i];
    auto& list = shared[base.labels[i]];
    const auto known = std::ranges::find(list, b, &std::pair<std::size_t, std::size_t>::first);
    ++(known != list.end() ? *known : list.emplace_back(b, 0)).second;
  }
  for (std::size_t a = 0; a < k; ++a) {
    for (const auto& [b, count] : shared[a]) {
      sizes[a] += count;
      sizes[b] += count;
    }
  }
  Sets sets(2 * k);
  for (std::size_t a = 0; a < k; ++a) {
    for (const auto& [b, count] : shared[a]) {
      if (5 * count >= std::min(sizes[a], sizes[b])) sets.join(a, b);
    }
  }
  return sets;
}

/// Takes the regions of greatest gain whose changes in the number of centers cancel, and returns
/// that gain. It is a knapsack over the running change, which is kept within a few centers.
double choose(std::vector<Region*> regions) {
  constexpr std::ptrdiff_t kReach = 16;
  constexpr std::ptrdiff_t kChanges = 2 * kReach + 1;
  std::vector<double> best(kChanges, -std::numeric_limits<double>::infinity());
  best[kReach] = 0;
  std::vector<std::uint64_t> took(regions.size());
  for (std::size_t r = 0; r < regions.size(); ++r) {
    const std::vector<double> before = best;
    for (std::ptrdiff_t to = 0; to < kChanges; ++to) {
      const std::ptrdiff_t from = to - regions[r]->more_centers;
      if (from < 0 || from >= kChanges || before[from] + regions[r]->gain <= best[to]) continue;
      best[to] = before[from] + regions[r]->gain;
      took[r] |= std::uint64_t{1} << to;
    }
  }
  std::ptrdiff_t change = kReach;
  for (std::size_t r = regions.size(); r-- > 0;) {
    regions[r]->taken = (took[r] >> change & 1) != 0;
    if (regions[r]->taken) change -= regions[r]->more_centers;
  }
  return best[kReach];
}

}  // namespace

Matrix cross_regions(const Solution& base, const Solution& other, double least_gain) {
  const std::size_t k = base.centers.rows;
  Sets sets = overlapping(base, other);
  std::vector<double> gains(2 * k);
  for (std::size_t i = 0; i < base.labels.size(); ++i) {
    const double half = (base.costs[i] - other.costs[i]) / 2;
    gains[base.labels[i]] += half;
    gains[k + other.labels[i]] += half;
  }
  std::vector<Region> regions(2 * k);
  std::vector<Region*> roots;
  for (std::size_t j = 0; j < 2 * k; ++j) {
    Region& region = regions[sets.root(j)];
    region.gain += gains[j];
    region.more_centers += j < k ? -1 : 1;
    if (sets.root(j) == j) roots.push_back(&region);
  }
  if (choose(roots) <= std::max(base.error - other.error, 0.0) + least_gain) return {};
  Matrix centers(0, base.centers.columns);
  for (std::size_t j = 0; j < 2 * k; ++j) {
    if (regions[sets.root(j)].taken != (j >= k)) continue;
    centers.append(j < k ? base.centers.row(j) : other.centers.row(j - k));
  }
  return centers;
}

}  // namespace kentron
