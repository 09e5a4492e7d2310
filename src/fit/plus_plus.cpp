#include "fit/plus_plus.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "shard/pool.hpp"

namespace kentron {
namespace {

constexpr std::size_t kLeastPool = 4096;
constexpr std::size_t kPoolPerCenter = 16;
/// The most centers whose candidates are weighed in one sweep of the pool.
constexpr std::size_t kMostBatch = 128;

/// 2 + ln k, rounded down, with no call whose last bit depends on the platform.
std::size_t trials_for(std::size_t k) {
  constexpr double e = 2.718281828459045;
  std::size_t trials = 2;
  for (double power = e; power <= static_cast<double>(k); power *= e) ++trials;
  return trials;
}

/// A priority sample. A row of size s stands for rows of total size `max(s, threshold)`.
struct Sample {
  std::vector<RankedRow> rows;
  /// Zero if no row was left out.
  double threshold = 0;

  Sample(Shard& shard, Ranking::By by, std::size_t count, Random& random)
      : rows(shard.top_rows({by, count + 1, random.bits()})) {
    if (rows.size() <= count) return;
    threshold = rows.back().priority;
    rows.pop_back();
  }
};

/// Draws an index by its share of the running totals.
std::size_t draw(std::span<const double> totals, Random& random) {
  // A mark that underflows must still miss the leading rows of size zero.
  const double mark = std::max(random.fraction() * totals.back(), 0x1p-1074);
  return std::lower_bound(totals.begin(), totals.end(), mark) - totals.begin();
}

Matrix first_center(Shard& shard, Random& random) {
  const Sample sample(shard, Ranking::By::weight, 64, random);
  std::vector<double> totals;
  double total = 0;
  for (const RankedRow& row : sample.rows) {
    totals.push_back(total += std::max(row.weight, sample.threshold));
  }
  const OwnedRows row = shard.fetch({&sample.rows[draw(totals, random)], 1});
  Matrix centers(0, row.view().columns);
  append_row(centers, row.view(), 0);
  return centers;
}

/// Chooses centers within one pool.
class Chooser {
 public:
  Chooser(Context& context, Shard& shard, const Sample& sample, std::size_t k, Random& random)
      : sample_(sample), pool_(context, shard.fetch(sample.rows)), k_(k), random_(random) {
    for (const RankedRow& row : sample.rows) {
      weights_.push_back(std::max(row.weight, sample.threshold / row.squared));
      squared_.push_back(row.squared);
    }
    first_cost_ = total_costs();
  }

  /// Adds at least one center. False if the pool is spent after that.
  bool add_batch(Matrix& centers) {
    const std::size_t batch = std::clamp<std::size_t>(centers.rows / 8, 1, kMostBatch);
    std::vector<std::int32_t> candidates(std::min(batch, k_ - centers.rows) * trials_);
    std::vector<double> at_draw;
    for (std::int32_t& row : candidates) {
      row = static_cast<std::int32_t>(draw(totals_, random_));
      at_draw.push_back(squared_[row]);
    }
    const auto neighbors = pool_.nearer(candidates, squared_);

    std::size_t tried = 0;
    std::size_t best = 0;
    double best_gain = 0;
    for (std::size_t c = 0; c < candidates.size(); ++c) {
      // Centers added since the draw have lowered some costs. Rejecting a candidate by as much
      // leaves draws from the costs as they are now.
      const double now = squared_[candidates[c]];
      if (now == 0 || random_.fraction() * at_draw[c] > now) continue;
      const double gained = gain(candidates[c], neighbors[c]);
      if (tried == 0 || gained > best_gain) {
        best = c;
        best_gain = gained;
      }
      if (++tried < trials_) continue;
      tried = 0;
      append_row(centers, pool_.rows(), candidates[best]);
      for (const auto& [row, squared] : neighbors[best]) {
        squared_[row] = std::min(squared_[row], squared);
      }
    }
    return total_costs() > (sample_.threshold > 0 ? first_cost_ / 4 : 0);
  }

 private:
  double total_costs() {
    totals_.resize(weights_.size());
    double total = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i)
      totals_[i] = total += weights_[i] * squared_[i];
    return total;
  }

  /// By how much the cost would fall. The candidate is in the pool by no chance, so it stands only
  /// for itself.
  [[nodiscard]] double gain(std::uint32_t candidate, std::span<const Pool::Neighbor> near) const {
    double sum = 0;
    for (const auto& [row, squared] : near) {
      const double weight = row == candidate ? sample_.rows[row].weight : weights_[row];
      sum += weight * std::max(squared_[row] - squared, 0.0);
    }
    return sum;
  }

  const Sample& sample_;
  Pool pool_;
  std::size_t k_;
  std::size_t trials_ = trials_for(k_);
  Random& random_;
  std::vector<double> weights_;
  /// From each row to its nearest center so far.
  std::vector<double> squared_;
  std::vector<double> totals_;
  double first_cost_ = 0;
};

}  // namespace

Matrix plus_plus(Context& context, Shard& shard, std::size_t k, Random& random, std::int64_t run) {
  Matrix centers = first_center(shard, random);
  while (centers.rows < k) {
    shard.place(centers.view());
    shard.label();
    const Sample sample(shard, Ranking::By::cost, std::max(kLeastPool, kPoolPerCenter * k), random);
    if (sample.rows.empty()) break;
    Chooser chooser(context, shard, sample, k, random);
    for (bool more = true; more && centers.rows < k;) {
      more = chooser.add_batch(centers);
      context.report({Progress::Stage::seeding, run, static_cast<std::int64_t>(centers.rows)});
    }
  }
  return centers;
}

}  // namespace kentron
