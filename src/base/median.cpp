#include "base/median.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/random.hpp"

namespace kentron {
namespace {

struct NoWeights {
  using Sum = std::int64_t;

  Sum operator[](std::size_t /*i*/) const { return 1; }
  void copy(std::size_t /*from*/, std::size_t /*to*/) const {}
};

/// Weights count in whole units of 2^-84 of the heaviest, so that their sums do not round.
struct Weights {
  using Sum = __int128_t;

  Sum operator[](std::size_t i) const {
    const double scaled = weights[i] * scale;
    const auto high = static_cast<std::int64_t>(scaled);
    const auto low = static_cast<std::int64_t>((scaled - static_cast<double>(high)) * 0x1p44);
    return (Sum{high} << 44) + low;
  }
  void copy(std::size_t from, std::size_t to) const { weights[to] = weights[from]; }

  std::span<double> weights;
  double scale =
      std::ldexp(1.0, 40 - std::max(std::ilogb(*std::ranges::max_element(weights)), -980));
};

/// Moves the values that pass to the front, with no branch on any of them.
template <class Weighing, class Test>
std::span<double> keep(std::span<double> values, const Weighing& weights, const Test& passes) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool passed = passes(i);
    values[kept] = values[i];
    weights.copy(i, kept);
    kept += passed ? 1 : 0;
  }
  return values.first(kept);
}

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

/// Quickselect, by counting and then keeping one side.
template <class Weighing>
double select(std::span<double> values, const Weighing& weights) {
  using Sum = typename Weighing::Sum;
  Sum left = 0;
  for (std::size_t i = 0; i < values.size(); ++i) left += weights[i];
  // Twice the weight that the values still hold below the middle.
  Sum wanted = left;
  double next = std::numeric_limits<double>::infinity();
  while (left > 0) {
    const double pivot =
        choose_pivot(values, static_cast<double>(wanted) / static_cast<double>(2 * left));
    Sum below = 0;
    Sum above = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      below += weights[i] & -static_cast<Sum>(values[i] < pivot);
      above += weights[i] & -static_cast<Sum>(values[i] > pivot);
    }
    const Sum through = 2 * (left - above);
    if (wanted <= 2 * below) {
      values = keep(values, weights, [&](std::size_t i) { return values[i] < pivot; });
      left = below;
      next = pivot;
    } else if (wanted < through) {
      return pivot + 0.0;
    } else {
      values = keep(values, weights, [&](std::size_t i) { return values[i] > pivot; });
      if (wanted == through)
        return (pivot + (above > 0 ? *std::ranges::min_element(values) : next)) / 2 + 0.0;
      left = above;
      wanted -= through;
    }
  }
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

double median(std::span<double> values, std::span<double> weights) {
  if (weights.empty()) return select(values, NoWeights());
  const Weights units{weights};
  return select(keep(values, units, [&](std::size_t i) { return units[i] > 0; }), units);
}

}  // namespace kentron
