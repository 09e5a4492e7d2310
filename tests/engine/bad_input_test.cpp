#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class Thrown>
::testing::AssertionResult refuses(const std::vector<double>& pairs, const FitOptions& options,
                                   const std::string& words) {
  try {
    fit({pairs.data(), pairs.size() / 2, 2}, options);
  } catch (const Thrown& error) {
    if (std::string(error.what()).find(words) != std::string::npos)
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << error.what();
  }
  return ::testing::AssertionFailure() << "it was accepted";
}

TEST(BadInput, Options) {
  const std::vector<double> rows{1, 2, 3, 4};
  EXPECT_TRUE(refuses<OptionError>(rows, {.k = 0}, "clusters must be at least 1, not 0"));
  EXPECT_TRUE(refuses<OptionError>(rows, {.k = 1, .restarts = 0}, "restarts"));
  EXPECT_TRUE(refuses<OptionError>(rows, {.k = 1, .max_iter = -1}, "iteration limit"));
  EXPECT_TRUE(refuses<OptionError>(rows, {.k = 1, .tol = -1}, "tol"));
  EXPECT_TRUE(
      refuses<OptionError>(rows, {.k = 1, .start = Matrix(2, 2).view()}, "2 starting centers"));
  EXPECT_THROW(parse_metric("Euclid"), OptionError);
}

TEST(BadInput, Shapes) {
  EXPECT_TRUE(refuses<DataError>({}, {.k = 1}, "no rows"));
  EXPECT_TRUE(refuses<DataError>({1, 2, 3, 4}, {.k = 3}, "only 2 rows"));
  EXPECT_TRUE(
      refuses<DataError>({1, 2}, {.k = 1, .start = Matrix(1, 3).view()}, "the centers have 3"));
  EXPECT_THROW(predict(Model{Matrix(1, 3)}, Matrix(4, 2).view()), DataError);
}

TEST(BadInput, TheFirstBadCellIsNamed) {
  std::vector<double> rows(2'000'000, 1);
  rows[1'999'999] = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(refuses<DataError>(rows, {}, "NaN at row index 999999, column index 1"));
  rows[700'000] = -kInfinity;
  EXPECT_TRUE(refuses<DataError>(rows, {}, "infinity at row index 350000, column index 0"));
  EXPECT_TRUE(refuses<DataError>({1, 2, 0, 0}, {.k = 1, .metric = Metric::cosine},
                                 "index 1 has no direction"));
}

TEST(BadInput, ValuesWhoseSquaresLeaveFloat64) {
  EXPECT_TRUE(refuses<DataError>({1e200, 0}, {.k = 1}, "rescale"));
  EXPECT_TRUE(refuses<DataError>({1e-200, 0}, {.k = 1}, "rescale"));
  EXPECT_TRUE(refuses<DataError>({1, 0, 1, 1e-200}, {.k = 2}, "rescale"));
}

TEST(BadInput, Weights) {
  for (const std::vector<double>& weights : std::vector<std::vector<double>>{
           {1}, {0, 0}, {1, -1}, {1, kInfinity}, {1e300, 1}, {1, 1e-310}, {1, 1e-295}}) {
    EXPECT_TRUE(refuses<DataError>({1, 2, 3, 4}, {.k = 1, .weights = weights}, "weight"));
  }
}

TEST(BadInput, TooFewDistinctRowsGiveAWarning) {
  const std::vector<double> rows{0.1, 0.1, 0.7, 0.7, 0.7};
  const Fit result = fit({rows.data(), 5, 1}, {.k = 4});
  EXPECT_EQ(result.error, 0);
  ASSERT_EQ(result.warnings.size(), 1);
  EXPECT_NE(result.warnings[0].find("only 2 of the 4"), std::string::npos);
}

TEST(BadInput, AThrowFromProgressStopsTheFit) {
  struct Stop {};
  const std::vector<double> rows{1, 2, 3, 4};
  const RunOptions run{.on_progress = [](const Progress&) { throw Stop(); }};
  EXPECT_THROW(fit({rows.data(), 4, 1}, {.k = 2}, run), Stop);
}

}  // namespace
}  // namespace kentron
