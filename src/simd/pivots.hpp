#pragma once

// The passes of a selection.

#include <array>
#include <cstddef>
#include <span>

namespace kentron::simd {

struct AroundPivots {
  /// The number of values below `low`, up to it, below `high`, and up to it.
  std::array<std::size_t, 4> up_to;
  /// The least value above `high`, or infinity.
  double least_above;
};

/// No value is NaN.
AroundPivots count_around(std::span<const double> values, double low, double high);

/// Moves the values from `least` to `most` to the front, in order, and returns them.
std::span<double> keep_within(std::span<double> values, double least, double most);

}  // namespace kentron::simd
