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

struct Weights {
  using Sum = WeightUnits::Sum;

  Sum operator[](std::size_t i) const { return units.of(weights[i]); }
  void copy(std::size_t from, std::size_t to) const { weights[to] = weights[from]; }

  std::span<double> weights;
  WeightUnits units;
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

template <class Weighing>
typename Weighing::Sum total_of(std::span<const double> values, const Weighing& weights) {
  typename Weighing::Sum total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) total += weights[i];
  return total;
}

/// Quickselect, by counting and then keeping one side. `wanted` and `next` are as in
/// `median_among`, for the values that are still kept.
template <class Weighing, class Sum = typename Weighing::Sum>
double select(std::span<double> values, const Weighing& weights, Sum wanted, double next) {
  Sum left = total_of(values, weights);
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
  constexpr double kNone = std::numeric_limits<double>::infinity();
  if (weights.empty()) return median_among(values, {}, {}, std::ssize(values), kNone);
  const Weights all{weights, WeightUnits::beside(*std::ranges::max_element(weights))};
  values = keep(values, all, [&](std::size_t i) { return all[i] > 0; });
  return select(values, all, total_of(values, all), kNone);
}

double median_among(std::span<double> values, std::span<double> weights, WeightUnits units,
                    WeightUnits::Sum wanted, double next) {
  return weights.empty() ? select(values, NoWeights(), static_cast<NoWeights::Sum>(wanted), next)
                         : select(values, Weights{weights, units}, wanted, next);
}

}  // namespace kentron
