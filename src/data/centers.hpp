#pragma once

#include "base/context.hpp"
#include "kentron/table_model.hpp"

namespace kentron::data {

/// The centers that a table holds, laid out as `own_centers` is. The table may have rows like those
/// of the data, or be a `centers_table`, or be vectors in that layout.
Matrix centers_in(Context& context, const TableModel& model, const Table& table);

/// From the layout and units of `own_centers` to those of `model.centers`.
Matrix to_model_units(const TableModel& model, Matrix centers);

}  // namespace kentron::data
