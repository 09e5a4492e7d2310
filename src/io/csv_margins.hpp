#pragma once

#include <span>
#include <string_view>

#include "io/csv_cells.hpp"
#include "io/passage.hpp"

// Rows that people put around a table, and that would spoil its clusters if they were read as data.

namespace kentron::io {

/// Whether the first record, which is below the header, gives the units of the numbers below it, or
/// is a rule of dashes.
bool starts_with_units(std::span<const Record> records);

/// Enough of the end of the text from `body` on to hold its margins.
Passage tail_of(Spot body, char delimiter);

/// Lines of prose that an empty row sets off at the end of the body, from the first on; or empty.
std::string_view find_footnotes(std::string_view body, char delimiter);

/// The last row of the tail, if it is labelled as the total of the others from `body` on, or holds
/// their sums and nothing else; otherwise empty.
std::string_view find_totals(Spot body, const Passage& tail, char delimiter);

}  // namespace kentron::io
