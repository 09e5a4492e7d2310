#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/portable.hpp"
#include "base/random.hpp"

namespace kentron {

/// Asks for the rows of highest priority. A random priority is a row's size over a fraction drawn
/// for its global index, so the top rows are a sample without replacement (priority sampling), and
/// the top rows of several shards merge into those of their union.
struct Ranking {
  enum class By {
    weight,             ///< at random, by weight; needs no labels
    weight_off_center,  ///< the same, among the rows that no center stands on
    cost,               ///< at random, by weight times cost
    distance,           ///< the farthest rows that have weight
  };

  By by = By::weight;
  std::size_t count = 0;
  std::uint64_t key = 0;

  [[nodiscard]] KENTRON_PORTABLE bool needs_distances() const { return by != By::weight; }

  /// A row of priority zero is never returned.
  [[nodiscard]] KENTRON_PORTABLE double priority(std::size_t index, double weight,
                                                 double cost) const {
    if (by == By::distance) return weight > 0 ? cost : 0;
    if (by == By::weight_off_center && cost == 0) return 0;
    return (by == By::cost ? weight * cost : weight) / random_fraction(key, index);
  }
};

struct RankedRow {
  double priority = 0;
  std::size_t index = 0;
  double weight = 0;
  /// At the row's center, if the ranking needs it.
  double cost = 0;

  bool operator<(const RankedRow& other) const {
    return priority != other.priority ? priority > other.priority : index < other.index;
  }
};

/// Keeps the `count` rows of highest priority, in no order.
inline void keep_top(std::vector<RankedRow>& rows, std::size_t count) {
  if (rows.size() <= count) return;
  std::nth_element(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(count) - 1, rows.end());
  rows.resize(count);
}

}  // namespace kentron
