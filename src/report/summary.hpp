#pragma once

#include <string>

#include "kentron/table_model.hpp"

namespace kentron::report {

/// A page for people. It stays short however many columns and clusters there are.
std::string summary_text(const TableFit& fit);

/// One JSON object with everything. docs/command.md lists its keys. The fit has a profile.
std::string summary_json(const TableFit& fit);

}  // namespace kentron::report
