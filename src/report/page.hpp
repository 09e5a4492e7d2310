#pragma once

#include <string>

#include "data/paged_table.hpp"
#include "kentron/explanation.hpp"

namespace kentron::report {

/// One HTML page that needs no script and no other file. docs/tables.md lists its parts.
std::string html_page(const TableModel& model);

/// The same, with a projection and example rows from a table that the model can label. Of the
/// columns that were left out, the examples show the described ones and one of identifiers, if the
/// table has them and their type is not `many`.
std::string html_page(const TableModel& model, const data::PagedTable& table,
                      const RunOptions& run = {});

/// The positions in `model.columns` of those left-out columns. Identifiers are read only for a
/// model of up to a million rows, since all their texts must be held.
std::vector<std::size_t> further_columns_shown(const TableModel& model);

}  // namespace kentron::report
