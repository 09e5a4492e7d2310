#pragma once

#include <functional>

#include "fit/moves.hpp"

namespace kentron {

/// A genetic search. `first` and more solutions from `fresh` are crossed, by region or by merging
/// their centers, until `moves` has done `passes` of work or the best has long stood.
Solution evolve(Moves& moves, Solution first, const std::function<Solution()>& fresh, double passes,
                Random& random);

}  // namespace kentron
