#include "fit/plus_plus.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "fit/sample.hpp"
#include "shard/pool.hpp"

namespace kentron {
namespace {

/// The most centers whose candidates are weighed in one sweep of the pool.
constexpr std::size_t kMostBatch = 128;

/// 2 + ln k, rounded down, with no call whose last bit depends on the platform.
std::size_t trials_for(std::size_t k) {
  constexpr double e = 2.718281828459045;
  std::size_t trials = 2;
  for (double power = e; power <= static_cast<double>(k); power *= e) ++trials;
  return trials;
}

/// Draws an index by its share of the running totals.
std::size_t draw(std::span<const double> totals, Random& random) {
  // A mark that underflows must still miss the leading rows of size zero.
  const double mark = std::max(random.fraction() * totals.back(), 0x1p-1074);
  return std::lower_bound(totals.begin(), totals.end(), mark) - totals.begin();
}

/// Chooses centers within one pool.
class Chooser {
 public:
  Chooser(Context& context, Shard& shard, const Space& space, const Sample& sample,
          const Seeding& seeding, Random& random)
      : sample_(sample),
        rows_(shard.fetch(sample.rows)),
        pool_(make_pool(context, rows_.view(), space)),
        k_(seeding.k),
        trials_(seeding.trials > 0 ? seeding.trials : trials_for(k_)),
        random_(random) {
    for (const RankedRow& row : sample.rows) {
      weights_.push_back(std::max(row.weight, sample.threshold / row.cost));
      costs_.push_back(row.cost);
    }
    first_cost_ = total_costs();
  }

  /// Adds at least one center. False if the pool is spent after that.
  bool add_batch(Seeds& seeds) {
    const std::size_t batch = std::clamp<std::size_t>(seeds.size() / 8, 1, kMostBatch);
    std::vector<std::int32_t> candidates(std::min(batch, k_ - seeds.size()) * trials_);
    std::vector<double> at_draw;
    for (std::int32_t& row : candidates) {
      row = static_cast<std::int32_t>(draw(totals_, random_));
      at_draw.push_back(costs_[row]);
    }
    const auto neighbors = pool_->nearer(candidates, costs_);

    std::size_t tried = 0;
    std::size_t best = 0;
    double best_gain = 0;
    for (std::size_t c = 0; c < candidates.size(); ++c) {
      // Centers added since the draw have lowered some costs. Rejecting a candidate by as much
      // leaves draws from the costs as they are now.
      const double now = costs_[candidates[c]];
      if (now == 0 || random_.fraction() * at_draw[c] > now) continue;
      const double gained = gain(candidates[c], neighbors[c]);
      if (tried == 0 || gained > best_gain) {
        best = c;
        best_gain = gained;
      }
      if (++tried < trials_) continue;
      tried = 0;
      seeds.add(rows_, sample_.rows, candidates[best]);
      for (const auto& [row, cost] : neighbors[best]) {
        costs_[row] = std::min(costs_[row], cost);
      }
    }
    return total_costs() > (sample_.threshold > 0 ? first_cost_ / 4 : 0);
  }

 private:
  double total_costs() {
    totals_.resize(weights_.size());
    double total = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) totals_[i] = total += weights_[i] * costs_[i];
    return total;
  }

  /// By how much the cost would fall. The candidate is in the pool by no chance, so it stands only
  /// for itself.
  [[nodiscard]] double gain(std::uint32_t candidate, std::span<const Pool::Neighbor> near) const {
    double sum = 0;
    for (const auto& [row, cost] : near) {
      const double weight = row == candidate ? sample_.rows[row].weight : weights_[row];
      sum += weight * std::max(costs_[row] - cost, 0.0);
    }
    return sum;
  }

  const Sample& sample_;
  OwnedRows rows_;
  std::unique_ptr<Pool> pool_;
  std::size_t k_;
  std::size_t trials_;
  Random& random_;
  std::vector<double> weights_;
  /// Of each row at its nearest center so far.
  std::vector<double> costs_;
  std::vector<double> totals_;
  double first_cost_ = 0;
};

}  // namespace

Seeds random_row(Shard& shard, const Space& space, Random& random) {
  const Sample sample(shard, Ranking::By::weight, 64, random);
  std::vector<double> totals;
  double total = 0;
  for (const RankedRow& row : sample.rows) {
    totals.push_back(total += std::max(row.weight, sample.threshold));
  }
  const std::span drawn(&sample.rows[draw(totals, random)], 1);
  Seeds seeds(space);
  seeds.add(shard.fetch(drawn), drawn, 0);
  return seeds;
}

void add_plus_plus(Context& context, Shard& shard, const Seeding& seeding, Random& random,
                   Seeds& seeds) {
  const std::size_t k = seeding.k;
  const std::size_t count = pool_size(seeds.space->survey().rows, k);
  while (seeds.size() < k) {
    shard.place(seeds.centers.view());
    shard.label();
    const Sample sample(shard, Ranking::By::cost, count, random);
    if (sample.rows.empty()) break;
    Chooser chooser(context, shard, *seeds.space, sample, seeding, random);
    for (bool more = true; more && seeds.size() < k;) {
      more = chooser.add_batch(seeds);
      context.report({Progress::Stage::seeding, seeding.run, std::ssize(seeds)});
    }
  }
}

}  // namespace kentron
