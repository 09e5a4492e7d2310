#pragma once

#include "fit/lloyd.hpp"
#include "fit/seeds.hpp"
#include "kentron/kentron.hpp"

namespace kentron {

/// The steps of a fit on a shard that has entered its space.
class Runs {
 public:
  /// It refuses data that is unfit for `most` clusters.
  Runs(Context& context, Shard& shard, const Space& space, const FitOptions& options,
       std::int64_t most);

  /// `run` counts from 1.
  Seeds seeds(std::size_t k, std::int64_t run);

  /// Lloyd's algorithm from `centers`, to a result whose labels are left in the shard.
  Fit finish(const MatrixView& centers, std::int64_t run);

  /// The cost of all rows in one cluster, and their weight.
  struct Spread {
    double cost;
    double weight;
  };
  Spread spread();

 private:
  void put_largest_first(Pass& pass);

  Context& context_;
  Shard& shard_;
  const Space& space_;
  const FitOptions& options_;
  double least_shift_ = 0;
};

}  // namespace kentron
