#pragma once

#include <vector>

#include "kentron/table.hpp"

namespace kentron::weka {

/// What each column's gaps become: its mean or its mode, with sums taken as Weka takes them.
std::vector<double> fill_values(const Table& table);

/// A copy of the table with these values in its gaps.
Table filled(const Table& table, const std::vector<double>& fills);

}  // namespace kentron::weka
