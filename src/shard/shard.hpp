#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/exact_total.hpp"
#include "base/paged_rows.hpp"
#include "base/ranking.hpp"
#include "kentron/matrix.hpp"
#include "space/space.hpp"

namespace kentron {

/// The rows that one shard is made from.
struct ShardInput {
  PagedRows rows;
  Paged<double> weights{};
  Metric metric = Metric::euclidean;
  std::span<const Feature> features{};
  /// The most centers that will be placed.
  std::size_t clusters = 0;
  /// Whether more than one pass will follow, so that it pays to keep coarse rows and bounds.
  bool revisited = true;
  /// Whether all that is kept for each row stays in memory, whatever the limit.
  bool resident = false;
};

/// What one pass found.
struct Pass {
  /// Rows whose label is not what it was in the tally before.
  std::size_t moved = 0;
  /// For each cluster, the number of rows and their weight.
  std::vector<std::size_t> sizes;
  std::vector<double> weights;
  /// The clusters that were empty, and got a new center on the way to this pass.
  std::vector<std::size_t> refilled{};

  /// From each cluster's tally, or its end from `weight_at()` on; they lie `stride` apart.
  static Pass read(std::size_t moved, const TallyLayout& layout, const double* weights,
                   std::size_t stride, std::size_t k) {
    Pass pass{moved, std::vector<std::size_t>(k), std::vector<double>(k)};
    for (std::size_t j = 0; j < k; ++j, weights += stride) {
      const TwoDouble weight = layout.weights.total(weights, 1);
      pass.weights[j] = weight.high + weight.low;
      pass.sizes[j] = static_cast<std::size_t>(weights[layout.weights.count]);
    }
    return pass;
  }
};

/// Who does the passes over rows. A shard keeps its rows' labels, the centers and their tallies, so
/// that none of these need to travel. Every answer is exact, and the same from any implementation.
class Shard {
 public:
  virtual ~Shard() = default;

  /// The first call. It refuses rows that cannot be clustered.
  virtual Survey survey() = 0;
  /// The second call, with the space of all shards' rows. The space outlives the shard's use.
  virtual void enter(const Space& space) = 0;

  virtual void place(const MatrixView& centers) = 0;
  virtual Matrix centers() = 0;

  /// Gives each row its nearest center.
  virtual void label() = 0;
  /// `label`, and brings the tallies up to date.
  virtual Pass assign() = 0;
  /// After `assign`, moves each center to that of its tally. Returns each one's
  /// `Space::squared_move`.
  virtual std::vector<double> recenter() = 0;

  // These describe the last labels, and are called before the centers move again.
  virtual ExactTotal error() = 0;
  /// In order of priority. The costs are less what gaps cost at any center.
  virtual std::vector<RankedRow> top_rows(const Ranking& ranking) = 0;

  /// Rows by global index, as the space sees them.
  virtual OwnedRows fetch(std::span<const RankedRow> rows) = 0;
};

/// A shard in this process, which can also say what is too long to travel.
class LocalShard : public Shard {
 public:
  /// One tally after another, for a shard that merges others.
  virtual std::vector<double> tallies() = 0;
  /// These describe the last labels, which the next pass overwrites.
  virtual const Paged<std::int32_t>& labels() = 0;
  virtual std::vector<double> costs() = 0;
};

}  // namespace kentron
