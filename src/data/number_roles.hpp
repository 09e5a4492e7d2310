#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/statistics.hpp"

namespace kentron::data {

constexpr std::string_view kRowNumberReason = "numbers the rows";

/// Why a column of this name and range is no measurement; empty if it may be one.
std::string_view reason_against_range(std::string_view name, const Extent& extent);

/// A note, if all the numbers could be recent days as spreadsheets count them; otherwise empty.
std::string doubt_about_range(std::string_view name, const Extent& extent);

/// For each of these columns, which hold several different numbers, why it is no measurement; empty
/// if it may be one.
std::vector<std::string_view> reasons_against_numbers(TableShard& table, Positions columns);

}  // namespace kentron::data
