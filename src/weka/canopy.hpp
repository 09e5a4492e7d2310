#pragma once

#include <cstddef>

#include "weka/flags.hpp"
#include "weka/starts.hpp"

namespace kentron::weka {

/// The centers of the k largest canopies, and random rows if there are too few. `table` has its
/// gaps filled.
Starts canopy_starts(Context& context, const Table& table, std::size_t k, const CanopyFlags& flags,
                     JavaRandom random);

}  // namespace kentron::weka
