#pragma once

#include <string>
#include <vector>

#include "data/roles.hpp"

namespace kentron::data {

/// What looks like a slip in the table, but may be meant: a row of totals, rows without values, and
/// one category in two spellings.
std::vector<std::string> find_slips(const Survey& survey);

}  // namespace kentron::data
