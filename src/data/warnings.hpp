#pragma once

#include <string>
#include <vector>

#include "data/roles.hpp"

namespace kentron::data {

/// What looks like a slip in the table, but may be meant: a row of totals, rows without values, one
/// category in two spellings, and amounts that are text.
std::vector<std::string> find_slips(TableShard& table, const Survey& survey);

}  // namespace kentron::data
