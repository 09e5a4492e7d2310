#include "space/weighed_values.hpp"

#include "simd/pivots.hpp"

namespace kentron {

void Balance::merge(const Balance& other) {
  for (std::size_t mark = 0; mark < up_to.size(); ++mark) up_to[mark] += other.up_to[mark];
  least_above = std::min(least_above, other.least_above);
}

Balance WeighedValues::weigh(double low, double high) const {
  if (weights.empty()) {
    const auto [up_to, least_above] = simd::count_around(values, low, high);
    return {{up_to[0], up_to[1], up_to[2], up_to[3], values.size()}, least_above};
  }
  // Each weight goes to the first mark that takes it in, with no branch on any of them.
  Balance balance;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    const WeightUnits::Sum weight = units.of(weights[i]);
    balance.up_to[static_cast<int>(value >= low) + static_cast<int>(value > low) +
                  static_cast<int>(value >= high) + static_cast<int>(value > high)] += weight;
    const int counts = static_cast<int>(value > high) & static_cast<int>(weight > 0);
    balance.least_above = std::min(balance.least_above, std::array{HUGE_VAL, value}[counts]);
  }
  for (std::size_t mark = 1; mark < balance.up_to.size(); ++mark)
    balance.up_to[mark] += balance.up_to[mark - 1];
  if (low == high) {
    balance.up_to[Balance::to_low] = balance.up_to[Balance::to_high];
    balance.up_to[Balance::below_high] = balance.up_to[Balance::below_low];
  }
  return balance;
}

void WeighedValues::keep_within(double least, double most) {
  if (weights.empty()) {
    values = simd::keep_within(values, least, most);
    return;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[kept] = values[i];
    const double weight = weights[kept] = weights[i];
    kept += static_cast<int>(value >= least) & static_cast<int>(value <= most) &
            static_cast<int>(weight * units.scale >= 0x1p-44);
  }
  values = values.first(kept);
  weights = weights.first(kept);
}

}  // namespace kentron
