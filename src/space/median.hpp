#pragma once

#include <span>

#include "space/weighed_values.hpp"

namespace kentron {

/// The least value that half of the weight does not exceed; if exactly half does, the mean of it
/// and the next. It is NaN if no value has weight, and does not depend on the values' order.
///
/// `weights` may be empty, and no value is NaN. Both are overwritten.
double median(std::span<double> values, std::span<double> weights);

/// The median of a set, from some of its values that hold the middle. They weigh `weight`, twice
/// their weight below the middle is `wanted`, and `next` is the least of the set above them all.
double median_among(WeighedValues some, WeightUnits::Sum weight, WeightUnits::Sum wanted,
                    double next);

}  // namespace kentron
