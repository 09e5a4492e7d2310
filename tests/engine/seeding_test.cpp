#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>

#include "base/random.hpp"
#include "each_way.hpp"
#include "reference.hpp"

namespace kentron::testing {
namespace {

Matrix seeds(const MatrixView& rows, const FitOptions& options) {
  Matrix centers(0, rows.columns);
  for (const std::size_t row : starting_rows(rows, options)) append_row(centers, rows, row);
  return centers;
}

TEST(Seeding, GivesTheSameBitsEachWay) {
  std::vector<Case> cases = small_cases(24);
  cases.push_back({.rows = 9000, .columns = 2, .k = 70, .weighted = true, .max_iter = 3});
  cases.push_back({.kind = Kind::outliers, .rows = 6000, .columns = 21, .k = 40, .max_iter = 3});
  for (const Case& spec : cases) {
    const Input input(spec);
    for (const Init init : {Init::kmeans_plus_plus, Init::random, Init::farthest}) {
      SCOPED_TRACE(spec);
      FitOptions options = input.options();
      options.start.reset();
      options.effort = Effort::plain;
      options.init = init;
      options.restarts = 2;
      expect_each_way(input.rows(), options, fit(input.rows(), options));
    }
  }
}

TEST(Seeding, FindsEveryDistinctRowAmongManyEqualOnes) {
  std::vector<double> rows(20000, 7);
  for (std::size_t i = 0; i < 9; ++i) rows[1000 * i] = 100.0 + static_cast<double>(i);
  std::vector<double> weights(rows.size(), 1);
  rows[5] = 1e6;
  weights[5] = 0;
  for (const Init init : {Init::kmeans_plus_plus, Init::random, Init::farthest}) {
    const Matrix start =
        seeds({rows.data(), rows.size(), 1}, {.k = 10, .init = init, .weights = weights});
    EXPECT_EQ(std::set(start.values.begin(), start.values.end()),
              (std::set<double>{7, 100, 101, 102, 103, 104, 105, 106, 107, 108}));
  }
}

TEST(Seeding, DrawsAsGreedyPlusPlusDoes) {
  // From a first center at 0 the costs are 1 and 9. The far row is the better of two candidates,
  // so it is missed only if both draws are the near one: 0.1 squared.
  const std::vector<double> rows{0, 1, 3};
  const std::vector<double> weights{2, 1, 1};
  constexpr int kDraws = 8000;
  std::array<double, 2> from_zero{};
  for (std::uint64_t seed = 0; seed < kDraws; ++seed) {
    const Matrix start = seeds({rows.data(), 3, 1}, {.k = 2, .seed = seed, .weights = weights});
    if (start.values[0] == 0) ++from_zero.at(start.values[1] == 3 ? 1 : 0);
  }
  EXPECT_NEAR((from_zero[0] + from_zero[1]) / kDraws, 0.5, 0.02);
  EXPECT_NEAR(from_zero[0] / (from_zero[0] + from_zero[1]), 0.01, 0.005);
}

TEST(Seeding, ReachesSmallFarGroupsThatAPoolOfRandomRowsWouldMiss) {
  Random random(3);
  std::vector<double> rows(100000);
  for (double& value : rows) value = random.fraction();
  for (std::size_t i = 1; i <= 5; ++i) rows[i * 777] = std::pow(1e3, static_cast<double>(i));
  const Matrix start = seeds({rows.data(), rows.size(), 1}, {.k = 7});
  EXPECT_EQ(std::ranges::count_if(start.values, [](double value) { return value > 1; }), 5);
}

TEST(Seeding, FarthestFirstTakesTheFarthestRowEachTime) {
  for (const Kind kind : {Kind::groups, Kind::lattice}) {
    const Matrix rows = reference::to_matrix(Input({kind, 9000, 5, 1}).rows());
    const auto taken = starting_rows(rows.view(), {.k = 60, .init = Init::farthest});
    std::vector<double> least(rows.rows, HUGE_VAL);
    for (std::size_t j = 1; j < taken.size(); ++j) {
      for (std::size_t i = 0; i < rows.rows; ++i) {
        least[i] =
            std::min(least[i], reference::squared_distance(rows.row(i), rows.row(taken[j - 1])));
      }
      ASSERT_EQ(taken[j], std::ranges::max_element(least) - least.begin()) << j;
    }
  }
}

TEST(Seeding, RestartsKeepTheLeastError) {
  const Input input({.rows = 600, .columns = 2, .k = 25});
  const Matrix rows = reference::to_matrix(input.rows());
  int improved = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Fit one =
        fit(input.rows(), {.k = 25, .effort = Effort::plain, .init = Init::random, .seed = seed});
    const Fit best =
        fit(input.rows(),
            {.k = 25, .effort = Effort::plain, .init = Init::random, .restarts = 10, .seed = seed});
    EXPECT_EQ(best.labels, reference::nearest(rows, best.model.centers));
    EXPECT_LE(best.error, one.error);
    improved += best.error < one.error ? 1 : 0;
  }
  // The first run is the best of ten for one seed in ten.
  EXPECT_GE(improved, 14);
}

}  // namespace
}  // namespace kentron::testing
