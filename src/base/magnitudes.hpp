#pragma once

#include <cmath>
#include <limits>

#include "base/portable.hpp"

namespace kentron {

/// Which binary places a set of numbers uses.
struct Magnitudes {
  /// The greatest absolute value; infinite if any value is infinite or NaN.
  double largest = 0;
  /// Every value is a multiple of the power of two at or below this one.
  double finest = std::numeric_limits<double>::infinity();

  KENTRON_PORTABLE void merge(const Magnitudes& other) {
    largest = other.largest > largest ? other.largest : largest;
    finest = other.finest < finest ? other.finest : finest;
  }
  [[nodiscard]] bool finite() const { return std::isfinite(largest); }
};

}  // namespace kentron
