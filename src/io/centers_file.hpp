#pragma once

#include <string>

#include "io/output.hpp"
#include "kentron/table_model.hpp"

namespace kentron::io {

/// Writes `centers_table` as CSV, or `own_centers` as .npy.
void write_centers(Output& output, const TableModel& model);

/// Reads what `write_centers` wrote, or any other table, for `TableOptions::start`.
Table read_centers(const std::string& path);

}  // namespace kentron::io
