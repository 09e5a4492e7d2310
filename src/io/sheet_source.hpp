#pragma once

#include <memory>

#include "io/source.hpp"

namespace kentron::io {

/// A sheet of each workbook, read by the rules for CSV.
std::unique_ptr<Source> make_sheet_source(std::span<const Part> books, CsvOptions options,
                                          const Memory& memory);

}  // namespace kentron::io
