#pragma once

#include <cstddef>
#include <span>

#include "io/csv_text.hpp"

namespace kentron::io {

/// A DataError if one of these columns holds two currencies, or percentages beside other numbers.
/// Nothing says how such amounts compare.
void require_one_unit(const CsvText& csv, std::span<const std::size_t> columns, char decimal);

}  // namespace kentron::io
