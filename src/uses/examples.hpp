#pragma once

#include "data/paged_table.hpp"
#include "kentron/explanation.hpp"

namespace kentron::uses {

/// As the public `find_examples`.
Examples find_examples(const TableModel& model, data::PagedTable table, const RunOptions& run);

}  // namespace kentron::uses
