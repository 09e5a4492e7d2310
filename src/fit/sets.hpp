#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace kentron {

/// Disjoint sets of clusters.
class Sets {
 public:
  explicit Sets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t root(std::size_t j) {
    while (parents_[j] != j) j = parents_[j] = parents_[parents_[j]];
    return j;
  }

  /// The root of `a` stays one.
  void join(std::size_t a, std::size_t b) {
    const std::size_t kept = root(a);
    parents_[root(b)] = kept;
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace kentron
