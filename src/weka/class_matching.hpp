#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace kentron::weka {

/// For each cluster, the number of its rows in each class.
using ClassCounts = std::vector<std::vector<std::size_t>>;

/// Pairs clusters with classes that occur in them, so that the pairs cover the most rows. Of equal
/// answers it gives the least, read from cluster 0, where having no class is less than any class.
std::vector<std::optional<std::size_t>> match_classes(const ClassCounts& counts);

}  // namespace kentron::weka
