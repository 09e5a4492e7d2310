#pragma once

#include <cstddef>
#include <span>

#include "io/csv_text.hpp"

namespace kentron::io {

/// The mark of the first number in these columns that can be read in only one way. If there is
/// none, but the mark matters, that is a DataError.
char find_decimal_mark(const CsvText& csv, std::span<const std::size_t> columns);

}  // namespace kentron::io
