#pragma once

#include "fit/stand_in.hpp"
#include "shard/filter_pool.hpp"

namespace kentron {

/// Hartigan's moves, for dense rows whose centers are plain means. A row pulls its own center
/// toward itself, so Lloyd's algorithm keeps some rows where moving them would lower the error.
class Hartigan {
 public:
  Hartigan(Context& context, StandIn& stand_in)
      : context_(context), stand_in_(stand_in), pool_(context, stand_in.rows.view()) {}

  /// After the stand-in's `pass`: moves rows near a border one at a time while that gains, places
  /// the means that result, and makes the next pass. It adds its work to `passes`.
  Pass improve(const Pass& pass, double& passes);

 private:
  [[nodiscard]] double weight_of(std::size_t row) const {
    return stand_in_.weights.empty() ? 1 : stand_in_.weights[row];
  }
  std::vector<simd::Pair> find_rivals(const Pass& pass, double& passes);

  Context& context_;
  StandIn& stand_in_;
  FilterPool pool_;
};

}  // namespace kentron
