#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "data/statistics.hpp"

namespace kentron::data {

/// The `limit` indices below `count` of highest `score(index)`, the highest first. The lower index
/// wins a tie. No score is NaN.
template <class Score>
std::vector<std::size_t> highest(std::size_t count, std::size_t limit, const Score& score) {
  std::vector<std::size_t> order = all_positions(count);
  const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, limit));
  std::partial_sort(order.begin(), end, order.end(), [&](std::size_t a, std::size_t b) {
    return score(a) != score(b) ? score(a) > score(b) : a < b;
  });
  order.erase(end, order.end());
  return order;
}

/// The same indices, in their own order.
template <class Score>
std::vector<std::size_t> highest_in_order(std::size_t count, std::size_t limit,
                                          const Score& score) {
  std::vector<std::size_t> order = highest(count, limit, score);
  std::ranges::sort(order);
  return order;
}

}  // namespace kentron::data
