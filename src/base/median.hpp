#pragma once

#include <span>

namespace kentron {

/// The least value that half of the weight does not exceed; if exactly half does, the mean of it
/// and the next. It is NaN if no value has weight, and does not depend on the values' order.
///
/// `weights` may be empty, and no value is NaN. Both are overwritten.
double median(std::span<double> values, std::span<double> weights);

}  // namespace kentron
