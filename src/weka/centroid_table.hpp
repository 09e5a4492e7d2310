#pragma once

#include <string>
#include <vector>

#include "kentron/profile.hpp"

namespace kentron::weka {

/// The table under "Final cluster centroids:". Under Manhattan the profile must have medians.
std::string centroid_table(const std::vector<Column>& columns, const Profile& profile,
                           Metric metric, bool show_deviations);

}  // namespace kentron::weka
