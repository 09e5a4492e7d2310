#pragma once

#include <algorithm>
#include <vector>

#include "base/random.hpp"
#include "shard/shard.hpp"

namespace kentron {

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

  /// That a row of this size is in the sample.
  [[nodiscard]] double chance(double size) const {
    return size <= 0 ? 0 : size / std::max(size, threshold);
  }
};

}  // namespace kentron
