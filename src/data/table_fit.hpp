#pragma once

#include <functional>

#include "data/agreement.hpp"
#include "kentron/table_model.hpp"

namespace kentron::data {

/// Clusters rows that are ready for the engine. `classes` are those of `TableOptions::truth`.
using FindCenters =
    std::function<Fit(const MatrixView& rows, const FitOptions& options, const Classes& classes)>;

/// All of a table's fit but the clustering itself.
TableFit fit_table(const Table& table, const TableOptions& options, const RunOptions& run,
                   const FindCenters& find_centers);

}  // namespace kentron::data
