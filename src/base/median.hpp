#pragma once

#include <span>

namespace kentron {

/// The least value that half of the weight does not exceed; if exactly half does, the mean of it
/// and the next. It is NaN if no value has weight. `weights` may be empty, and no value is NaN.
///
/// The result depends neither on the order of the values nor on `guess`, which may be NaN. A guess
/// near the median leaves three counting passes and next to nothing to select from.
double median(std::span<const double> values, std::span<const double> weights, double guess);

}  // namespace kentron
