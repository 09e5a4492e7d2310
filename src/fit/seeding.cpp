#include "fit/seeding.hpp"

#include <algorithm>
#include <vector>

#include "fit/distinct_rows.hpp"
#include "fit/plus_plus.hpp"

namespace kentron {
namespace {

Matrix random_rows(Shard& shard, std::size_t k, Random& random) {
  Matrix centers = distinct_rows(shard, {Ranking::By::weight, k, random.bits()});
  while (centers.rows < k) {
    shard.place(centers.view());
    shard.label();
    const Matrix more =
        distinct_rows(shard, {Ranking::By::weight_off_center, k - centers.rows, random.bits()});
    if (more.rows == 0) break;
    for (std::size_t i = 0; i < more.rows; ++i) centers.append(more.row(i));
  }
  return centers;
}

}  // namespace

Matrix seed(Context& context, Shard& shard, const FitOptions& options, std::int64_t run) {
  const auto k = static_cast<std::size_t>(options.k);
  Random random(random_bits(options.seed, run));
  Matrix centers = options.init == Init::random ? random_rows(shard, k, random)
                                                : plus_plus(context, shard, k, random, run);
  const std::vector<double> first(centers.row(0).begin(), centers.row(0).end());
  while (centers.rows < k) centers.append(first);
  return centers;
}

}  // namespace kentron
