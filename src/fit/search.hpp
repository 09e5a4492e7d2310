#pragma once

#include <optional>

#include "fit/moves.hpp"
#include "fit/search_plan.hpp"
#include "fit/seeds.hpp"

namespace kentron {

/// The search for centers that Lloyd's algorithm finishes with a low error. docs/how-it-works.md
/// describes it. Under plain effort it changes nothing.
class Search {
 public:
  /// For as many centers as `seeds` has, or fewer.
  Search(Context& context, Shard& shard, const Seeds& seeds, const FitOptions& options,
         std::int64_t run);

  Matrix from_seeds();

  /// From the centers of a fit with more clusters, which have these weights.
  Matrix from_more(const Matrix& centers, const std::vector<double>& weights, std::size_t k);

 private:
  Matrix one_step_on_all_rows();
  /// Improves the solution until the work comes to `end` passes.
  Matrix finish(Solution solution, double end);

  Context& context_;
  Shard& shard_;
  const Seeds& seeds_;
  std::int64_t run_;
  SearchPlan plan_;
  Random random_;
  std::optional<StandIn> stand_in_;
  std::optional<Moves> moves_;
};

}  // namespace kentron
