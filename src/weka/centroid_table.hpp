#pragma once

#include <string>
#include <vector>

#include "kentron/profile.hpp"

namespace kentron::weka {

/// A centroid's value: a number or the index of a label, or NaN if it is missing.
double center_of(const ColumnProfile& cells, const Column& column, Metric metric);

/// The table under "Final cluster centroids:". Under Manhattan the profile must have medians.
std::string centroid_table(const std::vector<Column>& columns, const Profile& profile,
                           Metric metric, bool show_deviations);

}  // namespace kentron::weka
