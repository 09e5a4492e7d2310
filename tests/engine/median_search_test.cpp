#include "space/median_search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace kentron::testing {
namespace {

struct Values {
  std::vector<double> values;
  std::vector<double> weights;
};

/// The weights are whole, so plain sums are exact.
double median_by_sorting(const Values& all) {
  std::vector<std::pair<double, double>> sorted;
  double total = 0;
  for (std::size_t i = 0; i < all.values.size(); ++i) {
    const double weight = all.weights.empty() ? 1 : all.weights[i];
    if (weight > 0) sorted.emplace_back(all.values[i], weight);
    total += weight;
  }
  std::ranges::sort(sorted);
  double below = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    below += sorted[i].second;
    if (2 * below > total) return sorted[i].first;
    if (2 * below == total) return (sorted[i].first + sorted[i + 1].first) / 2;
  }
  return NAN;
}

Values draw(Random& random, std::uint64_t kind, double shift) {
  Values all;
  const std::size_t count = random.bits() % (kind % 2 == 0 ? 20 : 6000);
  for (std::size_t i = 0; i < count; ++i) {
    const double x = random.fraction();
    const std::array shapes{x,
                            std::floor(2 * x),
                            std::floor(40 * x),
                            std::ldexp(x, int(600 * x) - 300),
                            static_cast<double>(i % 64),
                            static_cast<double>(i)};
    all.values.push_back(shapes[kind / 2 % 6] + shift);
    const double y = random.fraction();
    const std::array weights{1.0, std::floor(3 * y), std::floor(1 / (y * y + 1e-9))};
    if (kind / 12 % 3 > 0) all.weights.push_back(weights[kind / 12 % 3]);
  }
  return all;
}

/// Two holders sift it in short runs.
Sifted sift_in_pieces(Values all, const Sieve& sieve, std::size_t capacity) {
  std::array<Sifted, 2> found;
  for (std::size_t first = 0; first < all.values.size(); first += 700) {
    const std::size_t count = std::min<std::size_t>(700, all.values.size() - first);
    found.at(first / 700 % 2)
        .add(sieve, {&all.values[first], count},
             all.weights.empty() ? std::span<double>() : std::span(&all.weights[first], count),
             capacity);
  }
  found[0].merge(found[1], capacity);
  return found[0];
}

TEST(MedianSearch, EqualsSortingInFewPassesWhereverTheLastSearchEnded) {
  constexpr std::size_t kCapacity = 64;
  for (std::uint64_t seed = 0; seed < 360; ++seed) {
    Random random(seed);
    MedianSearch search;
    for (const double shift : {0.0, 0.0, 0.01, -1000.0}) {
      const Values all = draw(random, seed, shift);
      std::optional<double> found;
      for (int pass = 0; !found; ++pass) {
        ASSERT_LT(pass, 40) << "seed " << seed;
        const Sifted sifted = sift_in_pieces(all, search.sieve(), kCapacity);
        ASSERT_LE(sifted.sample.size(), kCapacity + 2);
        found = search.advance(sifted, kCapacity);
      }
      const double expected = median_by_sorting(all);
      ASSERT_TRUE(*found == expected || (std::isnan(*found) && std::isnan(expected)))
          << "seed " << seed << ": " << *found << ", not " << expected;
    }
  }
}

}  // namespace
}  // namespace kentron::testing
