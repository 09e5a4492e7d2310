#include "base/median.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace kentron {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class Weight>
struct Item {
  double value;
  Weight weight;
};

/// Keeps the least items, up to the one that brings their weight to `need`, and returns that one's
/// value. If all weigh less, all are kept and the answer is infinite.
template <class Weight>
double keep_least(Item<Weight>* items, std::size_t& count, Weight need) {
  const auto by_value = [](const auto& a, const auto& b) { return a.value < b.value; };
  for (Item<Weight>*first = items, *last = items + count; first < last;) {
    Item<Weight>* middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, by_value);
    Weight before = 0;
    for (const Item<Weight>* item = first; item < middle; ++item) before += item->weight;
    if (before >= need) {
      last = middle;
    } else if (before + middle->weight < need) {
      need -= before + middle->weight;
      first = middle + 1;
    } else {
      count = middle + 1 - items;
      return middle->value;
    }
  }
  return kInfinity;
}

/// The value at which a weight of `need` is reached, going from `start` in the direction of `sign`.
template <class Weight, class Weigh>
double walk(std::span<const double> values, const Weigh& weigh, double start, double sign,
            Weight need) {
  std::vector<Item<Weight>> items(32);
  std::size_t count = 0;
  double limit = kInfinity;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = sign * values[i];
    items[count] = {value, weigh(i)};
    count += static_cast<int>(value > sign * start) & static_cast<int>(value < limit);
    if (count < items.size()) continue;
    limit = keep_least(items.data(), count, need);
    items.resize(std::max(items.size(), 3 * count));
  }
  return sign * keep_least(items.data(), count, need);
}

template <class Weight, class Weigh>
double median_by(std::span<const double> values, const Weigh& weigh, double guess) {
  Weight total = 0;
  Weight below = 0;
  Weight above = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Weight weight = weigh(i);
    total += weight;
    below += weight & -static_cast<Weight>(values[i] < guess);
    above += weight & -static_cast<Weight>(values[i] > guess);
  }
  if (total == 0) return std::numeric_limits<double>::quiet_NaN();
  if (2 * below < total && 2 * above < total) return guess + 0.0;

  const Weight half = (total + 1) / 2;
  const double lower = below >= half          ? walk(values, weigh, guess, -1, below - half + 1)
                       : total - above < half ? walk(values, weigh, guess, 1, half - total + above)
                                              : guess;
  if (total % 2 != 0) return lower + 0.0;
  Weight beyond = 0;
  double next = kInfinity;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Weight weight = weigh(i) & -static_cast<Weight>(values[i] > lower);
    beyond += weight;
    if (static_cast<int>(values[i] < next) & static_cast<int>(weight > 0)) next = values[i];
  }
  return (beyond == half ? (lower + next) / 2 : lower) + 0.0;
}

}  // namespace

double median(std::span<const double> values, std::span<const double> weights, double guess) {
  if (std::isnan(guess) && !values.empty()) guess = values.front();
  if (weights.empty()) {
    return median_by<std::int64_t>(
        values, [](std::size_t) { return std::int64_t{1}; }, guess);
  }
  // Weights count in whole units of 2^-84 of the heaviest, so that their sums do not round.
  const double heaviest = *std::ranges::max_element(weights);
  const double scale = std::ldexp(1.0, 40 - std::max(std::ilogb(heaviest), -980));
  const auto in_units = [&](std::size_t i) {
    const double scaled = weights[i] * scale;
    const auto high = static_cast<std::int64_t>(scaled);
    const auto low = static_cast<std::int64_t>((scaled - static_cast<double>(high)) * 0x1p44);
    return (static_cast<__int128_t>(high) << 44) + low;
  };
  return median_by<__int128_t>(values, in_units, guess);
}

}  // namespace kentron
