#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "base/labelled_rows.hpp"
#include "space/median_search.hpp"

namespace kentron {

/// One column in one cluster. Lists of these go by cluster. Gaps are passed over, and rows without
/// labels are all in cluster 0.
struct ClusterColumn {
  std::size_t cluster = 0;
  std::size_t column = 0;
};

/// One pass of the search for medians.
struct Sifting {
  std::size_t clusters = 0;
  /// The most values in a sample.
  std::size_t capacity = 0;
  std::vector<ClusterColumn> wanted{};
  /// One for each of `wanted`.
  std::vector<Sieve> sieves{};
};

std::vector<Sifted> sift(Context& context, const LabelledRows& rows, const Sifting& sifting);

/// Finds medians, and remembers where, since the next ones will lie near.
class Medians {
 public:
  Medians(std::size_t clusters, std::size_t columns) : clusters_(clusters), columns_(columns) {}

  /// In one pass, if the rows fit in memory.
  std::vector<double> of(Context& context, const LabelledRows& rows,
                         std::span<const ClusterColumn> wanted);

  /// Of rows that lie anywhere, in passes whose answers take about `bytes`.
  std::vector<double> by_passes(const std::function<std::vector<Sifted>(const Sifting&)>& pass,
                                std::size_t bytes, std::span<const ClusterColumn> wanted);

 private:
  std::size_t clusters_;
  std::size_t columns_;
  std::vector<MedianSearch> searches_;
};

}  // namespace kentron
