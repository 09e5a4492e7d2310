#pragma once

#include <cstddef>
#include <vector>

#include "kentron/explanation.hpp"

namespace kentron::uses {

/// A category's share in each group. Several columns may have the same, as when each says "no
/// internet service".
using Pattern = std::vector<double>;

bool has_patterns(const Explanation& explanation, const ExplainedColumn& column);
Pattern pattern_of(const ExplainedColumn& column, std::size_t category);

/// Finds what sets the group at this index apart.
void add_traits(Explanation& explanation, std::size_t index);

}  // namespace kentron::uses
