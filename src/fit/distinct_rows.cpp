#include "fit/distinct_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace kentron {

Seeds distinct_rows(Shard& shard, const Space& space, Ranking ranking) {
  const std::size_t wanted = ranking.count;
  ranking.count = 2 * wanted + 64;
  const std::vector<RankedRow> ranked = shard.top_rows(ranking);
  const OwnedRows fetched = shard.fetch(ranked);
  Seeds distinct(space);
  const auto before = [&](std::size_t a, std::size_t b) {
    const auto gaps_last = [](double x, double y) {
      return x < y || (std::isnan(y) && !std::isnan(x));
    };
    return std::ranges::lexicographical_compare(distinct.centers.row(a), distinct.centers.row(b),
                                                gaps_last);
  };
  std::set<std::size_t, decltype(before)> seen(before);
  for (std::size_t i = 0; i < ranked.size() && distinct.size() < wanted; ++i) {
    distinct.add(fetched, ranked, i);
    if (seen.insert(distinct.size() - 1).second) continue;
    distinct.rows.pop_back();
    distinct.centers.values.resize(--distinct.centers.rows * space.width());
  }
  return distinct;
}

}  // namespace kentron
