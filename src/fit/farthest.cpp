#include "fit/farthest.hpp"

#include <algorithm>
#include <vector>

#include "shard/pool.hpp"

namespace kentron {

void add_farthest(Context& context, Shard& shard, std::size_t k, Seeds& seeds) {
  const std::size_t count = pool_size(seeds.space->survey().rows, k);
  while (seeds.size() < k) {
    shard.place(seeds.centers.view());
    shard.label();
    std::vector<RankedRow> ranked = shard.top_rows({Ranking::By::distance, count});
    if (ranked.empty()) return;
    const RankedRow last = ranked.size() < count ? RankedRow() : ranked.back();
    const OwnedRows fetched = shard.fetch(ranked);
    const auto pool = make_pool(context, fetched.view(), *seeds.space);
    std::vector<double> costs(ranked.size());
    std::ranges::transform(ranked, costs.begin(), &RankedRow::cost);
    for (; seeds.size() < k; context.check_interrupt()) {
      const auto farthest = std::min_element(ranked.begin(), ranked.end());
      if (farthest->priority == 0 || last < *farthest) break;
      const auto row = static_cast<std::int32_t>(farthest - ranked.begin());
      seeds.add(fetched, ranked, row);
      const Pool::Neighbors neighbors = pool->nearer({&row, 1}, costs);
      for (const auto [near, cost] : neighbors.front()) ranked[near].priority = costs[near] = cost;
    }
  }
}

}  // namespace kentron
