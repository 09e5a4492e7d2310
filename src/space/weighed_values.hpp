#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

namespace kentron {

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

/// How the weight of some values lies about two pivots. That of different values merges.
struct Balance {
  enum Mark { below_low, to_low, below_high, to_high, all };

  void merge(const Balance& other);

  /// By `Mark`.
  std::array<WeightUnits::Sum, all + 1> up_to{};
  /// The least value with weight above the high pivot.
  double least_above = HUGE_VAL;
};

/// The values that a median is selected from. None is NaN.
struct WeighedValues {
  [[nodiscard]] Balance weigh(double low, double high) const;

  /// These drop the others, and any without weight.
  void keep_within(double least, double most);
  void keep_between(double low, double high) {
    keep_within(std::nextafter(low, HUGE_VAL), std::nextafter(high, -HUGE_VAL));
  }

  std::span<double> values;
  /// If there are none, each value weighs one unit.
  std::span<double> weights{};
  WeightUnits units{};
};

}  // namespace kentron
