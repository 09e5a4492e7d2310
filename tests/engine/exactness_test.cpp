#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "cases.hpp"
#include "each_way.hpp"
#include "reference.hpp"

namespace kentron::testing {
namespace {

void expect_reference(const Case& spec) {
  SCOPED_TRACE(spec);
  const Input input(spec);
  const Fit expected = reference::fit(input.rows(), input.options());
  expect_each_way(input.rows(), input.options(), expected);
  for_each_target([&] { EXPECT_TRUE(predict(expected.model, input.rows()) == expected.labels); });
  EXPECT_EQ(assess(expected.model, input.rows(), input.options().weights).error, expected.error);
}

TEST(Exactness, SmallFitsEqualTheReference) {
  for (const Case& spec : small_cases(240)) expect_reference(spec);
}

TEST(Exactness, LargeFitsEqualTheReference) {
  for (const Case& spec : large_cases()) expect_reference(spec);
}

TEST(Exactness, StartsFarOutsideTheDataAreRefilled) {
  const Input input({.rows = 900, .columns = 9, .k = 6, .type = ElementType::float64});
  FitOptions options = input.options();
  Matrix far = reference::to_matrix(*options.start);
  for (double& value : far.values) value *= 1e60;
  options.start = far.view();
  const Fit expected = reference::fit(input.rows(), options);
  EXPECT_EQ(std::ranges::count(expected.sizes, 0), 0);
  expect_each_way(input.rows(), options, expected);
}

TEST(Exactness, RowsOnTheBorderOfTwoCentersAreToldApart) {
  for (const std::size_t columns : {1, 4, 40}) {
    Model model{Matrix(2, columns)};
    model.centers.row(0)[0] = 1;
    model.centers.row(1)[0] = 3;
    Matrix rows(3, columns);
    rows.row(0)[0] = std::nextafter(2.0, 0.0);
    rows.row(1)[0] = 2;
    rows.row(2)[0] = std::nextafter(2.0, 4.0);
    for_each_target([&] { EXPECT_EQ(predict(model, rows.view()), (Labels{0, 0, 1})); });
  }
}

TEST(Exactness, LongCentersThatTieDoNotHideAHuddledOne) {
  Random random(1);
  Matrix rows(400, 256);
  for (double& value : rows.values) value = random.bits() % 2 == 0 ? 1 : -1;
  for (std::size_t twin = 2; twin < 48; ++twin) {
    Model model{Matrix(48, 256)};
    for (double& value : model.centers.values) value = 1e-9 * random.fraction();
    for (std::size_t j = 0; j < 256; ++j) {
      model.centers.row(1)[j] = model.centers.row(twin)[j] = 2.0001 * rows.row(0)[j];
    }
    const Labels expected = reference::nearest(rows, model.centers);
    for_each_target([&] { EXPECT_TRUE(predict(model, rows.view()) == expected) << twin; });
  }
}

TEST(Exactness, Float32RowsMeetCentersBeyondTheirRange) {
  const std::vector<float> rows{-1e35F, 5e34F, 5e34F};
  for (const double far : {1e45, 1e60, 1e100, 1e139}) {
    Model model{Matrix(3, 1)};
    model.centers.values = {-1e35, 5e34, far};
    EXPECT_EQ(predict(model, {rows.data(), 3, 1}), (Labels{0, 1, 1})) << far;
  }
}

TEST(Exactness, PredictNoticesValuesThatItsSampleMissed) {
  const Input input({.rows = 150000, .columns = 8, .k = 3, .type = ElementType::float64});
  const Model model{reference::to_matrix(*input.options().start)};
  Matrix rows = reference::to_matrix(input.rows());
  for (const double value : {0.5, 1e3, 1e12, -1e130}) {
    rows.row(99999)[2] = value;
    EXPECT_TRUE(predict(model, rows.view()) == reference::nearest(rows, model.centers)) << value;
  }
  for (const double value : {1e200, HUGE_VAL, std::nan("")}) {
    rows.row(99999)[2] = value;
    EXPECT_THROW(predict(model, rows.view()), DataError) << value;
  }
}

TEST(Exactness, AWorkedExample) {
  const std::vector<double> rows{0, 0, 0, 2, 10, 0, 10, 4, 10, 8};
  const Fit result = fit({rows.data(), 5, 2}, {.k = 2, .restarts = 3});
  const std::size_t left = result.labels[0];
  EXPECT_EQ(result.model.centers.row(left)[1], 1);
  EXPECT_EQ(result.model.centers.row(1 - left)[1], 4);
  EXPECT_EQ(result.error, 34);
  EXPECT_TRUE(result.converged);
  EXPECT_EQ(assess(result.model, {rows.data(), 5, 2}).distances,
            (std::vector<double>{1, 1, 4, 0, 4}));
}

TEST(Exactness, CosineErrorIsOneMinusTheCosine) {
  const std::vector<double> rows{5, 0, 0, 0.25};
  const Fit result = fit({rows.data(), 2, 2}, {.k = 1, .metric = Metric::cosine});
  EXPECT_NEAR(result.model.centers.values[0], std::sqrt(0.5), 1e-15);
  EXPECT_NEAR(result.error, 2 * (1 - std::sqrt(0.5)), 1e-15);
}

}  // namespace
}  // namespace kentron::testing
