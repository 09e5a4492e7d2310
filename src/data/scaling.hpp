#pragma once

#include <span>

#include "data/rows.hpp"
#include "data/schema.hpp"

namespace kentron::data {

/// Sets each used column's mean, offset and scale from `rows`, which holds those columns. A row
/// counts as often as its weight says. The bits do not depend on the number of threads.
void measure_scaling(Schema& schema, const MatrixView& rows, std::span<const double> weights);

/// From the data's own units to those of the fit, in place if the rows are writable.
Rows to_scaled_units(const Schema& schema, Rows rows);

Matrix to_own_units(const Schema& schema, Matrix centers);

}  // namespace kentron::data
