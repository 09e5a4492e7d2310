#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace kentron {

/// The least value that half of the weight does not exceed; if exactly half does, the mean of it
/// and the next. It is NaN if no value has weight, and does not depend on the values' order.
///
/// `weights` may be empty, and no value is NaN. Both are overwritten.
double median(std::span<double> values, std::span<double> weights);

/// Weights count in whole units of 2^-84 of the heaviest, so that their sums do not round.
struct WeightUnits {
  using Sum = __int128_t;

  static WeightUnits beside(double heaviest) {
    return {std::ldexp(1.0, 40 - std::max(std::ilogb(heaviest), -980))};
  }

  [[nodiscard]] Sum of(double weight) const {
    const double scaled = weight * scale;
    const auto high = static_cast<std::int64_t>(scaled);
    const auto low = static_cast<std::int64_t>((scaled - static_cast<double>(high)) * 0x1p44);
    return (Sum{high} << 44) + low;
  }

  bool operator==(const WeightUnits&) const = default;

  double scale = 0;
};

/// The median of a set, from some of its values that all have weight and hold the middle. Twice
/// their weight below the middle is `wanted`, and `next` is the least of the set above them all.
/// Without `weights`, each weighs one unit.
double median_among(std::span<double> values, std::span<double> weights, WeightUnits units,
                    WeightUnits::Sum wanted, double next);

}  // namespace kentron
