#pragma once

#include <span>

#include "io/csv_text.hpp"
#include "io/source.hpp"

namespace kentron::io {

struct CsvColumns {
  data::PagedTable table;
  CsvShape shape;
};

/// Reads every cell, and gives each column the type that all its cells call for. A word among
/// numbers is a DataError that names its line.
CsvColumns read_columns(const CsvText& csv, std::span<const Wanted> wanted, const NaValues& na,
                        char decimal, const Memory& memory);

}  // namespace kentron::io
