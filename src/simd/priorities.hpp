#pragma once

#include <cstddef>
#include <span>

#include "base/ranking.hpp"

namespace kentron::simd {

/// `Ranking::priority` of the rows from the global index `first` on. `weights` may be null.
void priorities(const Ranking& ranking, std::size_t first, const double* weights,
                std::span<const double> costs, double* priorities);

}  // namespace kentron::simd
