#pragma once

#include <vector>

#include "base/context.hpp"
#include "base/random.hpp"
#include "fit/sample.hpp"
#include "fit/shards.hpp"

namespace kentron {

/// How well clusters are set apart, judged on a sample of rows whose distances are taken once for
/// all clusterings.
class Separation {
 public:
  Separation(Context& context, Shard& shard, const Space& space, Random& random);

  [[nodiscard]] double silhouette(const Matrix& centers) const;

  /// The number of clusters whose border runs through a valley: on both sides of it, rows are far
  /// fewer than at the centers. A border in data without groups cuts through the thick of it.
  [[nodiscard]] std::size_t clusters_apart(const Matrix& centers) const;

 private:
  struct Groups {
    /// Of the sample's rows.
    std::vector<std::size_t> labels;
    std::vector<std::size_t> sizes;
    std::vector<double> weights;
    /// For each cluster and row, the mean distance to its other rows, or infinity if there are
    /// none.
    Matrix means;
  };

  [[nodiscard]] Groups groups(const Matrix& centers, bool squared) const;

  Sample sample_;
  OwnedRows rows_;
  ReadyShard own_;
  std::vector<double> weights_;
  /// Between each two rows of the sample.
  Matrix distances_;
};

}  // namespace kentron
