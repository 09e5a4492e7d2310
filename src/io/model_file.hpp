#pragma once

#include <string>
#include <string_view>

#include "kentron/table_model.hpp"

namespace kentron::io {

/// JSON whose numbers read back exactly. docs/files.md describes it.
std::string format_model(const TableModel& model);

/// A damaged model, or one in a newer format, is a DataError.
TableModel parse_model(std::string_view text);

}  // namespace kentron::io
