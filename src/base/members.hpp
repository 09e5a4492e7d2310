#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "base/labelled_rows.hpp"

namespace kentron {

/// The rows of each cluster, in order. A label of -1 is in none, and rows without labels are all in
/// the first.
class Members {
 public:
  Members(const RowRun& run, std::size_t k) : ends_(k + 1), rows_(run.size()) {
    const auto list_of = [&](std::size_t i) {
      return run.labels == nullptr ? 1 : run.labels[i] + 1;
    };
    for (std::size_t i = 0; i < run.size(); ++i) ++ends_[list_of(i)];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{0});
    for (std::size_t i = 0; i < run.size(); ++i) rows_[ends_[list_of(i)]++] = i;
  }

  [[nodiscard]] std::span<const std::size_t> of(std::size_t j) const {
    return {&rows_[ends_[j]], &rows_[ends_[j + 1]]};
  }

 private:
  std::vector<std::size_t> ends_;
  Buffer<std::size_t> rows_;
};

}  // namespace kentron
