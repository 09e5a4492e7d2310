#pragma once

#include <cstddef>

#include "space/space.hpp"

namespace kentron {

/// Whether a fit from seeds is more than one plain run.
bool searches(const FitOptions& options);

/// How far a search goes. It follows from the shape of the data alone, never from a clock, so that
/// a result is the same on every machine.
struct SearchPlan {
  SearchPlan(const Space& space, std::size_t k, const FitOptions& options);

  /// How many centers the start gets beyond k, to be merged away again. At 0 there is no search.
  std::size_t surplus = 0;
  /// The rows of the stand-in, or 0 if the search ends with that merging, on all rows.
  std::size_t rows = 0;
  /// The work to spend on the stand-in, in passes over it.
  double passes = 0;
  /// The number of fruitless steps in a row that ends a climb.
  std::size_t patience = 0;
  /// A gain of less than this share of the error is not worth another iteration.
  double precision = 0;
  /// Whether a population of solutions is bred.
  bool evolves = false;
};

}  // namespace kentron
