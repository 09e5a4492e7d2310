#include "fit/seeding.hpp"

#include <algorithm>
#include <vector>

#include "fit/distinct_rows.hpp"
#include "fit/farthest.hpp"
#include "fit/plus_plus.hpp"

namespace kentron {
namespace {

Seeds random_rows(Shard& shard, const Space& space, std::size_t k, Random& random) {
  Seeds seeds = distinct_rows(shard, space, {Ranking::By::weight, k, random.bits()});
  while (seeds.size() < k) {
    shard.place(seeds.centers.view());
    shard.label();
    const Seeds more = distinct_rows(
        shard, space, {Ranking::By::weight_off_center, k - seeds.size(), random.bits()});
    if (more.size() == 0) break;
    for (std::size_t i = 0; i < more.size(); ++i) seeds.add(more, i);
  }
  return seeds;
}

}  // namespace

Seeds seed(Context& context, Shard& shard, const Space& space, const Seeding& seeding,
           Random& random) {
  Seeds seeds = seeding.init == Init::random ? random_rows(shard, space, seeding.k, random)
                                             : random_row(shard, space, random);
  if (seeding.init == Init::farthest) add_farthest(context, shard, seeding.k, seeds);
  if (seeding.init == Init::kmeans_plus_plus) add_plus_plus(context, shard, seeding, random, seeds);
  while (seeds.size() < seeding.k) seeds.add(seeds, 0);
  return seeds;
}

}  // namespace kentron
