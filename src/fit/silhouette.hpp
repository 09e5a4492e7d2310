#pragma once

#include <vector>

#include "base/context.hpp"
#include "base/random.hpp"
#include "fit/sample.hpp"

namespace kentron {

/// The mean silhouette of a sample of rows, whose distances are taken once for all clusterings.
class Silhouette {
 public:
  Silhouette(Context& context, Shard& shard, const Space& space, Random& random);

  /// `labels` are those of all rows, and below `k`.
  [[nodiscard]] double of(const Labels& labels, std::size_t k) const;

 private:
  Sample sample_;
  std::vector<double> weights_;
  /// Between each two rows of the sample.
  Matrix distances_;
};

}  // namespace kentron
