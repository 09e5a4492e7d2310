#pragma once

#include <cstddef>
#include <vector>

#include "shard/shard.hpp"

namespace kentron {

/// How to start.
struct Seeding {
  std::size_t k = 0;
  Init init = Init::kmeans_plus_plus;
  /// As `FitOptions::trials`.
  std::size_t trials = 0;
  /// Which restart this is, for reports of progress, or 0 for none.
  std::int64_t run = 1;
};

/// Centers that stand on rows.
struct Seeds {
  explicit Seeds(const Space& of) : space(&of), centers(0, of.width()) {}

  [[nodiscard]] std::size_t size() const { return rows.size(); }

  /// `fetched` holds the rows of `ranked`.
  void add(const OwnedRows& fetched, std::span<const RankedRow> ranked, std::size_t i) {
    space->stand_on(fetched.view(), i, centers);
    rows.push_back(ranked[i]);
  }

  void add(const Seeds& other, std::size_t i) {
    const std::vector<double> center(other.centers.row(i).begin(), other.centers.row(i).end());
    centers.append(center);
    rows.push_back(other.rows[i]);
  }

  const Space* space;
  Matrix centers;
  std::vector<RankedRow> rows;
};

}  // namespace kentron
