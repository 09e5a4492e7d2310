#pragma once

#include <span>
#include <string_view>

#include "io/csv_cells.hpp"

// Rows that people put around a table, and that would spoil its clusters if they were read as data.

namespace kentron::io {

/// Whether the first record, which is below the header, gives the units of the numbers below it, or
/// is a rule of dashes.
bool starts_with_units(std::span<const Record> records);

/// Lines of prose that an empty row sets off at the end of the body, from the first on; or empty.
std::string_view find_footnotes(std::string_view body, char delimiter);

/// The last row of the body, if it is labelled as the total of the others; otherwise empty.
std::string_view find_totals(std::string_view body, char delimiter);

}  // namespace kentron::io
