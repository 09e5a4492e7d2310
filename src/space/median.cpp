#include "space/median.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/random.hpp"

namespace kentron {
namespace {

/// A value a little nearer to the middle than the one at this share of them, so that the side
/// which is kept is likely the short one.
double choose_pivot(std::span<const double> values, double share) {
  std::array<double, 31> sample{};
  const std::size_t size = values.size() > 4000 ? 31 : values.size() > 300 ? 7 : 1;
  for (std::size_t i = 0; i < size; ++i)
    sample[i] = values[random_bits(values.size(), i) % values.size()];
  auto* chosen =
      sample.data() + static_cast<std::size_t>((0.06 + 0.88 * share) * static_cast<double>(size));
  std::nth_element(sample.data(), chosen, sample.data() + size);
  return *chosen;
}

}  // namespace

double median(std::span<double> values, std::span<double> weights) {
  if (weights.empty()) return median_among({values}, values.size(), values.size(), HUGE_VAL);
  WeighedValues all{values, weights, WeightUnits::beside(*std::ranges::max_element(weights))};
  all.keep_within(-HUGE_VAL, HUGE_VAL);
  WeightUnits::Sum weight = 0;
  for (const double each : all.weights) weight += all.units.of(each);
  return median_among(all, weight, weight, HUGE_VAL);
}

// Quickselect, by counting and then keeping one side.
double median_among(WeighedValues some, WeightUnits::Sum weight, WeightUnits::Sum wanted,
                    double next) {
  while (weight > 0) {
    const double share = static_cast<double>(wanted) / static_cast<double>(2 * weight);
    const double pivot = choose_pivot(some.values, share);
    const auto [up_to, least_above] = some.weigh(pivot, pivot);
    const WeightUnits::Sum below = up_to[Balance::below_low];
    const WeightUnits::Sum through = up_to[Balance::to_high];
    if (wanted <= 2 * below) {
      some.keep_within(-HUGE_VAL, std::nextafter(pivot, -HUGE_VAL));
      weight = below;
      next = pivot;
    } else if (wanted <= 2 * through) {
      return (wanted < 2 * through ? pivot : (pivot + std::min(least_above, next)) / 2) + 0.0;
    } else {
      some.keep_within(least_above, HUGE_VAL);
      weight -= through;
      wanted -= 2 * through;
    }
  }
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace kentron
