#pragma once

#include <string>
#include <string_view>

#include "data/schema.hpp"
#include "kentron/table_model.hpp"

namespace kentron::io {

/// JSON whose numbers read back exactly. docs/files.md describes it.
std::string model_to_json(const data::TableModel& model);

/// A damaged model, or one in a newer format, is a DataError.
data::TableModel model_from_json(std::string_view text);

/// JSON whose numbers read back exactly. docs/files.md describes it.
std::string format_model(const TableModel& model);

/// A damaged model, or one in a newer format, is a DataError.
TableModel parse_model(std::string_view text);

}  // namespace kentron::io
