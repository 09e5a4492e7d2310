#pragma once

#include <memory>
#include <vector>

#include "base/random.hpp"
#include "fit/seeds.hpp"
#include "fit/shards.hpp"

namespace kentron {

/// Weighted rows in host memory that stand in for those of a shard: all that have weight if there
/// are at most `count`, or else a sample of about that many.
///
/// The error may hang on a few rows. So half of a sample is drawn by cost at the seeds, the seeds'
/// own rows are always in it, and each seed's cluster is given its true weight.
struct StandIn : ReadyShard {
  StandIn(Context& context, Shard& source, const Seeds& seeds, std::size_t count, Random& random);

  /// Whether no row was left out.
  bool whole;
  OwnedRows rows;
  /// Empty if all are 1.
  std::vector<double> weights;

 private:
  void take_all(Shard& source, const Survey& survey);
  void take_sample(Context& context, Shard& source, const Seeds& seeds, std::size_t count,
                   Random& random);
  void open(Context& context, const Space& like);
};

}  // namespace kentron
