#include "kentron/mini_batch.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "each_way.hpp"
#include "sparse_rows.hpp"

namespace kentron::testing {
namespace {

using Ending = MiniBatchFit::Ending;

MiniBatchOptions options_of(const Input& input) {
  const FitOptions given = input.options();
  return {.k = given.k,
          .metric = given.metric,
          .batch_size = 600,
          .max_iter = 3,
          .reassignment_ratio = 0.1,
          .weights = given.weights};
}

Matrix column(std::vector<double> values) {
  Matrix matrix(values.size(), 1);
  matrix.values = std::move(values);
  return matrix;
}

void expect_same_bits_each_way(const MatrixView& rows, const MiniBatchOptions& options) {
  const auto run = [&](int threads) {
    const MiniBatchFit whole = fit_mini_batch(rows, options, {.threads = threads});
    const MiniBatchFit more = partial_fit(whole.state, rows, options, {.threads = threads});
    return std::tuple(whole.labels, whole.error, more.state.model.centers, more.state.weights,
                      more.state.steps, more.error);
  };
  const auto expected = run(1);
  for_each_target([&] { EXPECT_TRUE(run(2) == expected); });
  const tbb::global_control more_than_cores(tbb::global_control::max_allowed_parallelism, 7);
  EXPECT_TRUE(run(7) == expected);
}

TEST(MiniBatch, GivesTheSameBitsOnAnyTargetAndThreads) {
  for (const Case& spec :
       {Case{Kind::groups, 900, 500, 20, ElementType::float32, true},
        Case{Kind::lattice, 2000, 3, 40, ElementType::float64},
        Case{Kind::uniform, 700, 40, 9, ElementType::float32, false, Metric::cosine},
        Case{Kind::sparse, 400, 3000, 17, ElementType::float64}}) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    const OwnedRows sparse = spec.kind == Kind::sparse ? to_sparse(input.rows()) : OwnedRows();
    expect_same_bits_each_way(sparse.view().sparse() ? sparse.view() : input.rows(),
                              options_of(input));
  }
}

TEST(MiniBatch, LabelsAndErrorBelongToTheCentersAndNoClusterIsNeedlesslyEmpty) {
  for (const Case& spec : small_cases(240)) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    MiniBatchOptions options = options_of(input);
    options.batch_size = 16;
    const MiniBatchFit found = fit_mini_batch(input.rows(), options);
    const Assessment expected = assess(found.state.model, input.rows(), options.weights);
    EXPECT_EQ(found.labels, expected.labels);
    EXPECT_EQ(found.error, expected.error);
    EXPECT_EQ(found.unfilled == 0, fit(input.rows(), input.options()).warnings.empty());
    options.compute_labels = false;
    EXPECT_TRUE(fit_mini_batch(input.rows(), options).state.model.centers ==
                found.state.model.centers);
  }
}

TEST(MiniBatch, AStepLeavesEachCenterAtTheMeanOfWhatItHasMet) {
  const Matrix start = column({0, 100});
  const std::vector<double> weights{1, 3, 4};
  MiniBatchOptions options{.k = 2, .starts = {start.view()}, .weights = weights};
  const MiniBatchFit first = partial_fit({}, column({2, 6, 90}).view(), options);
  EXPECT_EQ(first.state.model.centers, column({5, 90}));
  options.weights = {};
  const MiniBatchFit second = partial_fit(first.state, column({1, 1, 1, 1}).view(), options);
  EXPECT_EQ(second.state.model.centers, column({3, 90}));
  EXPECT_EQ(second.state.weights, (std::vector<double>{8, 4}));
  EXPECT_EQ(second.error, 16);
}

TEST(MiniBatch, AnIdleCenterSplitsACluster) {
  const Matrix start = column({0, 1000});
  const Matrix rows = column({-5, -5, 5, 5});
  for (const double ratio : {0.0, 0.01}) {
    const MiniBatchOptions options{.k = 2, .starts = {start.view()}, .reassignment_ratio = ratio};
    const MiniBatchFit found = partial_fit({}, rows.view(), options);
    EXPECT_EQ(found.labels.front() != found.labels.back(), ratio > 0);
  }
}

TEST(MiniBatch, OppositeRowsLeaveACenterWithADirection) {
  const MiniBatchOptions options{.k = 1, .metric = Metric::cosine};
  EXPECT_EQ(partial_fit({}, column({2, -3}).view(), options).state.model.centers, column({1}));
}

TEST(MiniBatch, EndsByEachRule) {
  const Input input({Kind::groups, 1000, 4, 5});
  MiniBatchOptions options{.k = 5, .batch_size = 300, .max_iter = 50};
  EXPECT_EQ(fit_mini_batch(input.rows(), options).ending, Ending::no_improvement);
  options.max_no_improvement.reset();
  const MiniBatchFit whole = fit_mini_batch(input.rows(), options);
  EXPECT_EQ(whole.ending, Ending::out_of_steps);
  EXPECT_EQ(whole.state.steps, 166);
  EXPECT_EQ(whole.iterations, 50);
  options.tol = 1e-2;
  EXPECT_EQ(fit_mini_batch(input.rows(), options).ending, Ending::small_moves);
}

TEST(MiniBatch, RefusesWhatItCannotDo) {
  const Matrix rows = column({1, 2, 3});
  EXPECT_THROW(fit_mini_batch(rows.view(), {.k = 4}), DataError);
  EXPECT_THROW(fit_mini_batch(rows.view(), {.k = 2, .metric = Metric::manhattan}), OptionError);
  EXPECT_THROW(fit_mini_batch(rows.view(), {.k = 2, .starts = {rows.view()}}), OptionError);
  EXPECT_THROW(fit_mini_batch(rows.view(), {.k = 2, .batch_size = 0}), OptionError);
  EXPECT_THROW(partial_fit({{rows}}, rows.view(), {.k = 3}), OptionError);
  EXPECT_THROW(partial_fit({{Matrix(1, 2)}, ElementType::float64, {1}}, rows.view(), {}),
               DataError);
}

}  // namespace
}  // namespace kentron::testing
