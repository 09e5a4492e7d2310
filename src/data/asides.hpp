#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/header.hpp"
#include "data/roles.hpp"

// The columns of `describe` and `truth`. They are read by the rules for clustered columns, and only
// then left out.

namespace kentron::data {

constexpr std::string_view kDescribedReason = "in --describe";
constexpr std::string_view kClassesReason = "the known classes";

std::vector<std::string> aside_names(const TableOptions& options);

/// The options to read and survey a table by.
TableOptions with_asides_used(TableOptions options);

/// Leaves the columns out, and lists them in the survey. Identifiers, which a model must not hold,
/// get a note if they were to be described, and are a DataError as classes.
void set_aside(Survey& survey, const Header& header, const TableOptions& options);

}  // namespace kentron::data
