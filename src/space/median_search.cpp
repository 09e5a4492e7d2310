#include "space/median_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kentron {
namespace {

using Sum = WeightUnits::Sum;

constexpr double kFar = std::numeric_limits<double>::infinity();

using enum Balance::Mark;

void keep_every_other(std::vector<double>& values) {
  for (std::size_t i = 0; 2 * i < values.size(); ++i) values[i] = values[2 * i];
  values.resize((values.size() + 1) / 2);
}

/// The width that one unit of weight takes between the pivots; not finite if that is unknown.
double width_of_unit(const Sieve& sieve, const Sifted& found) {
  return (sieve.high - sieve.low) /
         static_cast<double>(found.balance.up_to[to_high] - found.balance.up_to[below_low]);
}

}  // namespace

void Sifted::add(const Sieve& sieve, std::span<double> values, std::span<double> weights,
                 std::size_t capacity) {
  if (!weights.empty()) heaviest = std::max(heaviest, *std::ranges::max_element(weights));
  if (heaviest * sieve.units.scale >= 0x1p41) return;
  WeighedValues some{values, weights, sieve.units};
  balance.merge(some.weigh(sieve.low, sieve.high));
  some.keep_between(sieve.low, sieve.high);
  const std::size_t count = some.values.size();
  const std::size_t before = std::exchange(between, between + count);
  while (between > stride * capacity) thin();
  for (std::size_t i = (stride - before % stride) % stride; i < count; i += stride) {
    sample.push_back(values[i]);
    if (!weights.empty()) sample_weights.push_back(weights[i]);
  }
}

void Sifted::thin() {
  keep_every_other(sample);
  keep_every_other(sample_weights);
  stride *= 2;
}

void Sifted::merge(Sifted other, std::size_t capacity) {
  balance.merge(other.balance);
  heaviest = std::max(heaviest, other.heaviest);
  between += other.between;
  while (stride < other.stride || between > stride * capacity) thin();
  while (other.stride < stride) other.thin();
  sample.insert(sample.end(), other.sample.begin(), other.sample.end());
  sample_weights.insert(sample_weights.end(), other.sample_weights.begin(),
                        other.sample_weights.end());
}

std::optional<double> MedianSearch::advance(Sifted found, std::size_t capacity) {
  if (found.heaviest > 0 && WeightUnits::beside(found.heaviest) != sieve_.units) {
    sieve_.units = WeightUnits::beside(found.heaviest);
    return std::nullopt;
  }
  const auto twice = [&](Balance::Mark mark) { return 2 * found.balance.up_to[mark]; };
  const Sum middle = found.balance.up_to[all];
  const auto [low, high, units] = sieve_;
  if (middle == 0) return finish(std::numeric_limits<double>::quiet_NaN(), found, capacity);
  if (middle <= twice(below_low) || middle > twice(to_high)) {
    look_beside(found, middle <= twice(below_low));
    return std::nullopt;
  }
  if (middle < twice(to_low)) return finish(low + 0.0, found, capacity);
  if (middle == twice(to_low) && low < high) {
    // The next value is needed, and only that above `high` is looked for.
    sieve_.high = low;
    return std::nullopt;
  }
  if (middle > twice(below_high)) {
    return finish((middle < twice(to_high) ? high : (high + found.balance.least_above) / 2) + 0.0,
                  found, capacity);
  }
  const Sum wanted = middle - twice(to_low);
  const Sum between = (twice(below_high) - twice(to_low)) / 2;
  if (found.stride == 1) {
    const double next = twice(to_high) > twice(below_high) ? high : found.balance.least_above;
    return finish(median_among({found.sample, found.sample_weights, units}, between, wanted, next),
                  found, capacity);
  }
  look_between(found, static_cast<double>(wanted) / static_cast<double>(2 * between));
  return std::nullopt;
}

/// At first as far as the values' density suggests, and else to the end of the bracket.
void MedianSearch::look_beside(const Sifted& found, bool below) {
  const Sum twice_short =
      found.balance.up_to[all] - 2 * found.balance.up_to[below ? below_low : to_high];
  double reach = 0.7 * std::abs(static_cast<double>(twice_short)) * width_of_unit(sieve_, found) +
                 (sieve_.high - sieve_.low) / 4;
  if (misses_++ > 0 || !(reach > 0)) reach = kFar;
  if (below) {
    sieve_.high = bracket_.high = sieve_.low;
    sieve_.low = std::fmax(sieve_.low - reach, bracket_.low);
  } else {
    sieve_.low = bracket_.low = sieve_.high;
    sieve_.high = std::fmin(sieve_.high + reach, bracket_.high);
  }
}

/// Takes pivots from the sample, three standard errors to each side of the median's `share`.
void MedianSearch::look_between(Sifted& found, double share) {
  bracket_ = sieve_;
  std::vector<double>& sample = found.sample;
  const auto size = static_cast<double>(sample.size());
  double from = share - 1.5 / std::sqrt(size);
  double to = share + 1.5 / std::sqrt(size);
  // The sample counts rows, which misleads where a few hold most of the weight.
  if (misses_ > 2 || to - from > 0.9) from = to = 0.5;
  const auto at = [&](double place) {
    const auto chosen = sample.begin() + static_cast<std::ptrdiff_t>(place * size);
    std::nth_element(sample.begin(), chosen, sample.end());
    return *chosen;
  };
  if (from >= 0) sieve_.low = at(from);
  if (to < 1) sieve_.high = at(to);
}

/// Leaves pivots around `median` that should hold a sample's worth of values.
double MedianSearch::finish(double median, const Sifted& found, std::size_t capacity) {
  const double reach = (sieve_.high - sieve_.low) * 0.35 * static_cast<double>(capacity) /
                       static_cast<double>(std::max<std::size_t>(found.between, 1));
  const bool known = std::isfinite(median) && std::isfinite(reach);
  sieve_.low = known ? median - reach : -kFar;
  sieve_.high = known ? median + reach : kFar;
  bracket_ = {};
  misses_ = 0;
  return median;
}

}  // namespace kentron
