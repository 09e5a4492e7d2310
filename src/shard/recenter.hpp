#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "shard/medians.hpp"
#include "space/space.hpp"

namespace kentron {

using FindMedians = std::function<std::vector<double>(std::span<const ClusterColumn>)>;

/// Moves each center that is `changed` to that of its tally, and clears its flag. Returns each
/// one's `Space::squared_move`.
std::vector<double> move_centers(Context& context, const Space& space,
                                 std::span<const double> tallies, std::span<std::uint8_t> changed,
                                 const FindMedians& find_medians, Matrix& centers);

}  // namespace kentron
