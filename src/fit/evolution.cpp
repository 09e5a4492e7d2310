#include "fit/evolution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "fit/regions.hpp"

namespace kentron {
namespace {

/// Errors that differ by less than this share are taken for the same solution's.
constexpr double kAlike = 1e-5;

Solution child_of(Moves& moves, const Solution& a, const Solution& b, Random& random) {
  Matrix centers = random.fraction() < 0.5 ? cross_regions(a, b, kAlike * a.error / 10) : Matrix();
  if (centers.rows == 0) {
    centers = a.centers;
    for (std::size_t j = 0; j < b.centers.rows; ++j) centers.append(b.centers.row(j));
    centers = moves.shrink(centers, a.centers.rows, 1);
  }
  Solution child = moves.descend(centers);
  moves.climb(child, 20, 3);
  return child;
}

}  // namespace

Solution evolve(Moves& moves, Solution first, const std::function<Solution()>& fresh, double passes,
                Random& random) {
  const std::size_t k = first.centers.rows;
  const std::size_t size = passes > 20000 ? 20 : 8;
  std::vector<Solution> all;
  all.push_back(std::move(first));
  while (all.size() < size) moves.climb(all.emplace_back(fresh()), 100, 3);

  const auto best = [&] { return std::ranges::min_element(all, {}, &Solution::error); };
  double record = best()->error;
  for (std::size_t stalls = 0; stalls < 100 + 10 * k && moves.passes() < passes && record > 0;
       ++stalls) {
    const std::size_t a = random.bits() % size;
    const std::size_t b = (a + 1 + random.bits() % (size - 1)) % size;
    Solution child = child_of(moves, all[a], all[b], random);
    if (child.error < record * (1 - kAlike)) {
      record = child.error;
      stalls = 0;
    }
    // A child competes with its twin or else its worse parent, which keeps the population varied.
    const auto twin = std::ranges::find_if(all, [&](const Solution& other) {
      return std::abs(other.error - child.error) < kAlike * record;
    });
    Solution& rival = twin != all.end() ? *twin : all[all[a].error > all[b].error ? a : b];
    if (child.error < rival.error) rival = std::move(child);
  }
  return std::move(*best());
}

}  // namespace kentron
