#pragma once

#include "kentron/explanation.hpp"

namespace kentron::uses {

/// `groups` has one for each row of the table.
Scatter scatter_of(const TableModel& model, const Table& table, const Labels& groups,
                   const RunOptions& run);

}  // namespace kentron::uses
