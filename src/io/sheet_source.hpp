#pragma once

#include <memory>

#include "io/foreign.hpp"

namespace kentron::io {

/// A sheet goes through the rules for CSV, since people lay out both alike.
std::unique_ptr<Source> make_sheet_source(ForeignFormats::Sheet sheet, CsvOptions options);

}  // namespace kentron::io
