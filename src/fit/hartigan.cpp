#include "fit/hartigan.hpp"

#include <algorithm>
#include <vector>

#include "base/distance.hpp"
#include "fit/lloyd.hpp"

namespace kentron {
namespace {

constexpr std::size_t kMostSweeps = 20;

/// Clusters as rows come and go.
template <class T>
struct Clusters {
  /// Moves the row to cluster `to` if that lowers the error.
  bool try_move(const T* row, double weight, std::int32_t& label, std::size_t to) {
    const std::size_t from = label;
    const double rest = weights[from] - weight;
    if (from == to || rest <= weights[from] * 1e-9) return false;
    const double saved = weights[from] / rest * distance(row, from);
    const double added = weights[to] / (weights[to] + weight) * distance(row, to);
    if (added >= saved * (1 - 1e-9)) return false;
    shift(row, from, -weight);
    shift(row, to, weight);
    label = static_cast<std::int32_t>(to);
    return true;
  }

  [[nodiscard]] double distance(const T* row, std::size_t j) const {
    return squared_distance(row, means.row(j).data(), means.columns);
  }

  void shift(const T* row, std::size_t j, double weight) {
    const double share = weight / (weights[j] += weight);
    for (double& value : means.row(j)) value += share * (*row++ - value);
    changed_at[j] = clock;
  }

  Matrix means;
  std::vector<double> weights;
  std::vector<std::size_t> changed_at = std::vector<std::size_t>(weights.size());
  std::size_t clock = 0;
};

}  // namespace

/// The rows that might gain by a move, or nearly, with where to.
std::vector<simd::Pair> Hartigan::find_rivals(const Pass& pass, double& passes) {
  LocalShard& shard = *stand_in_.shard;
  const Labels& labels = shard.labels().vector();
  // The very lightest clusters would stretch every row's reach.
  std::vector<double> sorted = pass.weights;
  std::ranges::sort(sorted);
  const double light = sorted[sorted.size() / 5];
  const double margin = 1 + 0.4 / static_cast<double>(stand_in_.rows.view().columns);
  std::vector<double> limits = shard.costs();
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const double own = pass.weights[labels[i]];
    const double leaving = own / std::max(own - weight_of(i), own / 8);
    limits[i] *= leaving * std::min(1 + weight_of(i) / light, 8.0) * margin;
  }
  FilterPool::Rivals rivals = pool_.rivals(shard.centers(), labels, limits);
  // A reference distance takes as long as some ten scores of the filter.
  passes += 2 + 10 * static_cast<double>(rivals.within) /
                    static_cast<double>(labels.size() * sorted.size());
  return std::move(rivals.nearest);
}

Pass Hartigan::improve(const Pass& pass, double& passes) {
  if (std::ranges::count(pass.weights, 0.0) > 0) return pass;
  LocalShard& shard = *stand_in_.shard;
  const std::vector<simd::Pair> rivals = find_rivals(pass, passes);
  Labels labels = shard.labels().vector();
  shard.recenter();
  Matrix means = with_values(stand_in_.rows.view(), [&]<class T>(const T* values) {
    Clusters<T> clusters{shard.centers(), pass.weights};
    for (bool moved = true; moved && clusters.clock < kMostSweeps;) {
      moved = false;
      const std::size_t last_sweep = clusters.clock++;
      for (const auto [row, to] : rivals) {
        if (std::max(clusters.changed_at[to], clusters.changed_at[labels[row]]) < last_sweep)
          continue;
        moved |= clusters.try_move(values + row * clusters.means.columns, weight_of(row),
                                   labels[row], to);
      }
    }
    return std::move(clusters.means);
  });
  for (std::size_t j = 0; j < means.rows; ++j) stand_in_.space->settle(means.row(j));
  shard.place(means.view());
  return assign_and_refill(context_, shard, *stand_in_.space);
}

}  // namespace kentron
