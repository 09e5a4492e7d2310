#pragma once

#include <string_view>
#include <vector>

#include "data/statistics.hpp"

namespace kentron::data {

/// For each of these columns, which hold several different numbers, why it is no measurement; empty
/// if it may be one.
std::vector<std::string_view> reasons_against_numbers(TableShard& table, Positions columns);

}  // namespace kentron::data
