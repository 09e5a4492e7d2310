#pragma once

#include <vector>

#include "base/random.hpp"
#include "kentron/matrix.hpp"

namespace kentron::testing {

/// Round groups of these sizes, on a square grid ten times their width apart.
struct Planted {
  explicit Planted(const std::vector<std::size_t>& sizes, double apart = 10) {
    Random random(sizes.size());
    const auto noise = [&] {
      return (random.fraction() + random.fraction() + random.fraction()) - 1.5;
    };
    std::size_t side = 1;
    while (side * side < sizes.size()) ++side;
    for (std::size_t group = 0; group < sizes.size(); ++group) {
      const std::size_t line = group / side;
      for (std::size_t i = 0; i < sizes[group]; ++i) {
        const double x = apart * static_cast<double>(group % side) + noise();
        rows.append(std::vector{x, apart * static_cast<double>(line) + noise()});
        groups.push_back(static_cast<std::int32_t>(group));
      }
    }
  }

  /// Whether the labels are the groups under other numbers.
  [[nodiscard]] bool found_by(const Labels& labels) const {
    std::vector<bool> used(groups.back() + 1);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const bool new_group = i == 0 || groups[i] != groups[i - 1];
      if (new_group ? used.at(labels[i]) : labels[i] != labels[i - 1]) return false;
      used[labels[i]] = true;
    }
    return true;
  }

  Matrix rows{0, 2};
  Labels groups;
};

}  // namespace kentron::testing
