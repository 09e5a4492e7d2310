#pragma once

#include <string>

#include "data/schema.hpp"
#include "kentron/kentron.hpp"

namespace kentron::report {

/// A page for people. It stays short however many columns and clusters there are.
std::string summary_text(const data::Schema& schema, const Fit& fit);

/// One JSON object with everything. docs/command.md lists its keys.
std::string summary_json(const data::Schema& schema, const Fit& fit);

}  // namespace kentron::report
