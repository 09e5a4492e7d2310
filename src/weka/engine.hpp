#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "fit/shards.hpp"
#include "weka/distance.hpp"

namespace kentron::weka {

/// kentron's engine, at work on the columns that a distance counts. Centers come in with all of
/// the table's columns. The arguments outlive it.
class Engine {
 public:
  Engine(Context& context, const MatrixView& cells, std::span<const double> weights,
         const Distance& distance, std::size_t most_centers);

  [[nodiscard]] const Distance& distance() const { return distance_; }
  [[nodiscard]] LocalShard& shard() const { return *ready_.shard; }
  [[nodiscard]] const Space& space() const { return *ready_.space; }

  void place(const MatrixView& centers);
  /// Each row's squared or Manhattan distance from one center.
  std::vector<double> scores_from(std::span<const double> center);

 private:
  const Distance& distance_;
  /// Empty if all columns count.
  Matrix narrowed_;
  ReadyShard ready_;
};

}  // namespace kentron::weka
