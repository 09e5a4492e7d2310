#include "fit/silhouette.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "shard/pool.hpp"

namespace kentron {
namespace {

constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kBatch = 128;
constexpr double kFar = std::numeric_limits<double>::infinity();

}  // namespace

Silhouette::Silhouette(Context& context, Shard& shard, const Space& space, Random& random)
    : sample_(shard, Ranking::By::weight, kSampleRows, random),
      distances_(sample_.rows.size(), sample_.rows.size()) {
  for (const RankedRow& row : sample_.rows)
    weights_.push_back(std::max(row.weight, sample_.threshold));
  const OwnedRows rows = shard.fetch(sample_.rows);
  const auto pool = make_pool(context, rows.view(), space);
  const std::vector<double> no_limits(distances_.rows, kFar);
  for (std::size_t first = 0; first < distances_.rows; first += kBatch) {
    std::vector<std::int32_t> some(std::min(kBatch, distances_.rows - first));
    std::iota(some.begin(), some.end(), first);
    const Pool::Neighbors neighbors = pool->nearer(some, no_limits);
    for (std::size_t i = 0; i < some.size(); ++i) {
      for (const auto [row, cost] : neighbors[i])
        distances_.row(first + i)[row] = space.distance(cost);
    }
  }
}

double Silhouette::of(const Labels& labels, std::size_t k) const {
  const std::size_t count = weights_.size();
  const auto label = [&](std::size_t i) -> std::size_t { return labels[sample_.rows[i].index]; };
  // From each cluster to each row, times the weights.
  Matrix sums(k, count);
  std::vector<double> weights(k);
  std::vector<std::size_t> sizes(k);
  for (std::size_t i = 0; i < count; ++i) {
    const std::span<double> sum = sums.row(label(i));
    const double weight = weights_[i];
    std::ranges::transform(sum, distances_.row(i), sum.begin(),
                           [=](double a, double b) { return a + weight * b; });
    weights[label(i)] += weight;
    ++sizes[label(i)];
  }
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t own = label(i);
    if (sizes[own] == 1 || weights[own] == weights_[i]) continue;
    const double within = sums.row(own)[i] / (weights[own] - weights_[i]);
    double beyond = kFar;
    for (std::size_t j = 0; j < k; ++j) {
      if (j != own && sizes[j] > 0) beyond = std::min(beyond, sums.row(j)[i] / weights[j]);
    }
    if (beyond != within && beyond != kFar)
      total += weights_[i] * (beyond - within) / std::max(within, beyond);
  }
  return total / std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace kentron
