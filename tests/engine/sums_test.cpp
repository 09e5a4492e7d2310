#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "base/exact_total.hpp"
#include "base/random.hpp"
#include "kentron/kentron.hpp"
#include "reference.hpp"

namespace kentron {
namespace {

double mean_of(const std::vector<double>& values, const std::vector<double>& weights = {}) {
  return fit({values.data(), values.size(), 1}, {.k = 1, .weights = weights})
      .model.centers.values[0];
}

TEST(Sums, LargeValuesThatCancelLeaveTheSmallOnes) {
  EXPECT_EQ(mean_of({1e100, 3e-100, -1e100, 5e-100}), (3e-100 + 5e-100) / 4);
}

TEST(Sums, AMeanBetweenTwoDoublesRoundsToEven) {
  const double odd = std::nextafter(1.0, 2.0);
  const double even = std::nextafter(odd, 2.0);
  EXPECT_EQ(mean_of({1, odd, 1, odd, 1, odd}), 1);
  EXPECT_EQ(mean_of({even, odd, even, odd, even, odd}), even);
}

TEST(Sums, EqualRowsHaveThemselvesAsMeanUnderAnyWeights) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double value = random.fraction();
    EXPECT_EQ(mean_of({value, value, value}, {random.fraction(), 1e9 * random.fraction(), 0.1}),
              value);
  }
}

TEST(Sums, AClusterOfSlightWeightHasItsTrueMean) {
  const std::vector<double> rows{0, 100, 101};
  const std::vector<double> weights{1, 1e-250, 1e-250};
  const Fit result = fit({rows.data(), 3, 1}, {.k = 2, .tol = 0, .weights = weights});
  EXPECT_EQ(result.model.centers.values, (std::vector<double>{0, 100.5}));
}

TEST(Sums, TotalsAreCorrectlyRoundedOverAnyRange) {
  Random random(2);
  for (const unsigned range : {1U, 60U, 2000U}) {
    for (int trial = 0; trial < 100; ++trial) {
      ExactTotal total;
      reference::Sum expected;
      for (int i = 0; i < 9; ++i) {
        const int place =
            static_cast<int>(random.bits() % range) - static_cast<int>(range * 53 / 100);
        const double term = std::ldexp(random.fraction(), place);
        total.add(term);
        expected.add(term);
      }
      EXPECT_EQ(total.value(), expected.value());
    }
  }
}

}  // namespace
}  // namespace kentron
