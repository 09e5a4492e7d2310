#pragma once

#include <vector>

#include "data/roles.hpp"

namespace kentron::data {

/// The columns whose averages a model's record holds: the described ones, and the clustered ones
/// whose centers are not their averages. Those of `vectors` pass for them, which saves a pass.
std::vector<Aside> averaged_columns(const TableModel& model, const Survey& survey, bool vectors);

/// Adds all that depends on the clusters, once the table's rows have their labels.
void complete_record(FitRecord& record, TableShard& table, const Fit& fit,
                     const std::vector<Aside>& averaged, const std::optional<Aside>& classes);

}  // namespace kentron::data
