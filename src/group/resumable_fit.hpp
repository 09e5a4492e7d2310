#pragma once

#include "data/paged_table.hpp"
#include "group/journal.hpp"

namespace kentron::group {

/// `fit_paged`, as the fit of one worker whose replies are kept in `journal`. A fit is settled by
/// its replies, so one that was killed gets back to where it was without a pass over the rows, and
/// the worker then catches up as any that was lost.
data::PagedFit resumable_fit(const data::PagedTable& table, const TableOptions& options,
                             const RunOptions& run, Journal& journal);

}  // namespace kentron::group
