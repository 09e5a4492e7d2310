#pragma once

#include <functional>
#include <optional>

#include "data/roles.hpp"

namespace kentron::data {

/// In place of `TableShard::fit`. `classes` is the column of `TableOptions::truth`.
using FindCenters =
    std::function<Fit(const FitOptions& options, const std::optional<Aside>& classes)>;

/// A table's fit, wherever its rows lie. The labels stay with them, and they have their weights:
/// `options.fit.weights` is not read.
TableFit fit_table(Context& context, TableShard& table, const TableOptions& options,
                   const FindCenters& find_centers = {});

}  // namespace kentron::data
