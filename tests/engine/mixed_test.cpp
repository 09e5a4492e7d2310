#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "each_way.hpp"
#include "mixed_cases.hpp"
#include "mixed_reference.hpp"
#include "reference.hpp"
#include "space/median.hpp"

namespace kentron::testing {
namespace {

using Is = Feature::Kind;

void expect_reference(const MatrixView& rows, const FitOptions& options) {
  const Fit expected = reference::fit(rows, options);
  expect_each_way(rows, options, expected);
  const Assessment again = assess(expected.model, rows, options.weights);
  EXPECT_TRUE(again.labels == expected.labels);
  EXPECT_EQ(again.error, expected.error);
}

TEST(Mixed, SmallFitsEqualTheReference) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const MixedInput input(seed, 40 + 3 * seed, 9, 1 + seed * 7 % (seed % 5 == 0 ? 40 : 11));
    expect_reference(input.rows(), input.options());
  }
}

TEST(Mixed, LargeFitsEqualTheReference) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const MixedInput input(seed, 9000, 20, seed < 4 ? 5 : 70);
    expect_reference(input.rows(), input.options());
  }
}

TEST(Mixed, ManhattanOnPlainNumbersEqualsTheReference) {
  for (Case spec : small_cases(60)) {
    spec.metric = Metric::manhattan;
    spec.tol = 0;
    SCOPED_TRACE(spec);
    const Input input(spec);
    expect_reference(input.rows(), input.options());
  }
}

TEST(Mixed, EveryStartGivesTheSameBitsEachWay) {
  for (std::uint64_t seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    const MixedInput input(seed, seed < 15 ? 300 : 6000, 9, 2 + 2 * seed);
    FitOptions options = input.options();
    options.start.reset();
    options.effort = Effort::plain;
    options.init = static_cast<Init>(seed % 3);
    options.tol = 1e-4;
    expect_each_way(input.rows(), options, fit(input.rows(), options));
  }
}

TEST(Mixed, AWorkedExample) {
  // A number from 0 to 10, a mode and shares.
  const std::vector<double> rows{0, 0, 0, 2, NAN, 1, NAN, NAN, 0, 10, 1, 1};
  const std::vector<Feature> features{{.scale = 10, .high = 1}, {Is::mode, 2}, {Is::shares, 2}};
  const Fit result = fit({rows.data(), 4, 3}, {.k = 1, .features = features});
  const std::vector<double>& center = result.model.centers.values;
  EXPECT_EQ(center[0], 4);
  EXPECT_TRUE(std::isnan(center[1])) << "two gaps outweigh each category";
  EXPECT_EQ(center[2], 0.5);
  EXPECT_EQ(center[3], 0.5);
  EXPECT_DOUBLE_EQ(result.error, (0.16 + 0.04 + 0.36 + 0.36) + 4 * 1 + 4 * 0.5);
}

TEST(Mixed, ARunEndsThoughAGapDrivesItsRowAwayEachTime) {
  const std::vector<double> rows{0, 0, 1, 1, 2, 0, 1, NAN};
  const Fit found = fit({rows.data(), 4, 2}, {.k = 4, .features = {{.high = 2}, {.high = 1}}});
  EXPECT_TRUE(found.converged);
  EXPECT_EQ(found.error, 0.25);
}

TEST(Mixed, RefusesCellsAndCentersThatDoNotFitTheirColumns) {
  const std::vector<Feature> features{{}, {Is::mode, 3}};
  for (const double bad : {3.0, -1.0, 0.5, HUGE_VAL}) {
    const std::vector<double> rows{1, 0, 2, bad};
    EXPECT_THROW(fit({rows.data(), 2, 2}, {.k = 1, .features = features}), RowError) << bad;
    const Model model{reference::to_matrix({&rows[2], 1, 2}), Metric::euclidean, features};
    EXPECT_THROW(predict(model, {rows.data(), 1, 2}), DataError) << bad;
  }
  const std::vector<double> rows{1, 0, NAN, 1};
  EXPECT_THROW(fit({rows.data(), 2, 2}, {.k = 1, .metric = Metric::manhattan}), DataError);
  EXPECT_THROW(fit({rows.data(), 2, 2}, {.k = 1, .metric = Metric::cosine, .features = features}),
               OptionError);
  EXPECT_THROW(fit({rows.data(), 2, 2}, {.k = 1, .features = {{}, {Is::mode, 0}}}), OptionError);
  EXPECT_THROW(fit({rows.data(), 2, 2}, {.k = 1, .features = {{}}}), DataError);
}

TEST(Median, EqualsSorting) {
  Random random(1);
  for (std::size_t trial = 0; trial < 1500; ++trial) {
    std::vector<double> values(random.bits() % (trial % 10 == 0 ? 9000 : 12));
    std::vector<double> weights(trial % 3 == 0 ? 0 : values.size());
    for (double& value : values) value = static_cast<double>(random.bits() % (1 + trial)) - 5;
    for (double& weight : weights)
      weight = trial % 3 == 1 ? static_cast<double>(random.bits() % 3) : random.fraction();
    std::vector<std::pair<double, double>> cells;
    for (std::size_t i = 0; i < values.size(); ++i)
      cells.emplace_back(values[i], weights.empty() ? 1 : weights[i]);
    const double expected = reference::median(cells);
    const double found = median(values, weights);
    EXPECT_TRUE(reference::same({&found, 1}, {&expected, 1}))
        << trial << ": " << found << ", not " << expected;
  }
}

}  // namespace
}  // namespace kentron::testing
