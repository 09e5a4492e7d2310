#include <gtest/gtest.h>

#include <cmath>

#include "each_way.hpp"
#include "fit/momentum.hpp"
#include "fit/shards.hpp"
#include "fit/ward.hpp"
#include "mixed_cases.hpp"
#include "planted.hpp"
#include "reference.hpp"
#include "space/mean_space.hpp"
#include "sparse_rows.hpp"

namespace kentron::testing {
namespace {

FitOptions unstarted(FitOptions options) {
  options.start.reset();
  options.max_iter = 60;
  return options;
}

/// Run to the end, a result without gaps is one that the reference would not move from.
void expect_consistent(const MatrixView& rows, FitOptions options) {
  const Fit found = fit(rows, options);
  expect_each_way(rows, options, found);
  const Assessment again = assess(found.model, rows, options.weights);
  EXPECT_TRUE(again.labels == found.labels);
  EXPECT_EQ(again.error, found.error);
  const auto is_gap = [](double cell) { return std::isnan(cell); };
  if (std::ranges::any_of(reference::to_matrix(rows).values, is_gap)) return;
  if (options.tol > 0 || found.iterations == options.max_iter) return;
  options.start = found.model.centers.view();
  const Fit resumed = reference::fit(rows, options);
  EXPECT_TRUE(resumed.labels == found.labels);
  EXPECT_EQ(resumed.error, found.error);
}

/// The least error of k runs of sorted values, by dynamic programming.
double least_error(std::vector<double> values, std::size_t k) {
  std::ranges::sort(values);
  std::vector<double> least(values.size() + 1, HUGE_VAL);
  least[0] = 0;
  for (std::size_t run = 0; run < k; ++run) {
    for (std::size_t end = values.size(); end > 0; --end) {
      double sum = 0;
      double squares = 0;
      for (std::size_t first = end; first-- > 0;) {
        sum += values[first];
        squares += values[first] * values[first];
        least[end] = std::min(
            least[end], least[first] + squares - sum * sum / static_cast<double>(end - first));
      }
    }
  }
  return least.back();
}

TEST(Search, GivesAConsistentModelAndTheSameBitsEachWay) {
  std::vector<Case> cases = small_cases(45);
  cases.push_back({.rows = 9000, .columns = 3, .k = 12, .weighted = true});
  cases.push_back({.kind = Kind::outliers, .rows = 7000, .columns = 21, .k = 7});
  cases.push_back({.kind = Kind::lattice, .rows = 7000, .columns = 2, .k = 30});
  cases.push_back({.rows = 3000, .columns = 60, .k = 700});
  for (const Case& spec : cases) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    expect_consistent(input.rows(), unstarted(input.options()));
  }
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const MixedInput input(seed, seed < 17 ? 200 : 7000, 6, 2 + seed % 9);
    expect_consistent(input.rows(), unstarted(input.options()));
  }
}

TEST(Search, TheLongSearchGivesTheSameBitsEachWay) {
  const Input input({.rows = 90, .columns = 3, .k = 6, .weighted = true});
  FitOptions options = unstarted(input.options());
  options.effort = Effort::best;
  expect_consistent(input.rows(), options);
}

TEST(Search, ComesNearTheProvenLeastErrorInOneDimension) {
  Random random(5);
  std::vector<double> values(300);
  for (double& value : values) value = random.fraction() / (0.2 + random.fraction());
  const double least = least_error(values, 20);
  const auto excess = [&](Effort effort, std::uint64_t seeds) {
    double sum = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      sum += fit({values.data(), values.size(), 1},
                 {.k = 20, .effort = effort, .tol = 0, .seed = seed})
                 .error;
    }
    return sum / static_cast<double>(seeds) / least - 1;
  };
  EXPECT_GT(excess(Effort::plain, 10), 0.03);
  EXPECT_LT(excess(Effort::automatic, 10), 0.003);
  EXPECT_NEAR(excess(Effort::best, 2), 0, 1e-9);
}

TEST(Search, FindsEveryGroupFromAnyStartUnderEachMetric) {
  const Planted planted(std::vector<std::size_t>(49, 30), 5);
  const OwnedRows sparse = to_sparse(planted.rows.view());
  for (const Init init : {Init::kmeans_plus_plus, Init::random, Init::farthest}) {
    for (const Metric metric : {Metric::euclidean, Metric::manhattan}) {
      EXPECT_TRUE(planted.found_by(
          fit(planted.rows.view(), {.k = 49, .metric = metric, .init = init}).labels));
    }
    EXPECT_TRUE(planted.found_by(fit(sparse.view(), {.k = 49, .init = init}).labels));
  }
  EXPECT_FALSE(planted.found_by(
      fit(planted.rows.view(), {.k = 49, .effort = Effort::plain, .init = Init::random}).labels));
}

TEST(Search, ASampleDoesNotLoseSmallGroups) {
  const Planted planted({60000, 2, 30000, 1, 3, 50000, 2, 5, 20000}, 1000);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    EXPECT_TRUE(planted.found_by(fit(planted.rows.view(), {.k = 9, .seed = seed}).labels)) << seed;
  }
}

TEST(Search, EmptyAndLightClustersDoNotMisleadTheMerging) {
  // Twenty pairs, and then five centers of next to no weight.
  Matrix centers(45, 1);
  std::vector<double> weights(40, 1);
  for (std::size_t j = 0; j < 40; ++j)
    centers.values[j] = static_cast<double>(5 * (j - j % 2) + 2 * (j % 2));
  for (const double light : {0.0, 1e-30}) {
    weights.resize(40);
    weights.resize(45, light);
    const RunOptions run;
    Context context(run);
    const MeanSpace space(Metric::euclidean, {.rows = 45, .columns = 1, .values = {200, 1}});
    Matrix merged = merge_down(context, space, centers, weights, 20);
    std::ranges::sort(merged.values);
    for (std::size_t j = 0; j < 20; ++j)
      EXPECT_NEAR(merged.values[j], static_cast<double>(10 * j + 1), 1e-9);
  }
}

TEST(Search, MomentumEndsLowerAndSoonerWhereLloydCreeps) {
  Matrix rows(20000, 1);
  for (std::size_t i = 0; i < rows.rows; ++i) rows.values[i] = static_cast<double>(i);
  const MatrixView start = rows.view().slice(0, 40);
  const RunOptions run;
  Context context(run);
  const auto [space, shard] = open_shard(context, {rows.view()}, Device::cpu);
  const double least = 20000 * (500.0 * 500 - 1) / 12;
  shard->place(start);
  lloyd(context, *shard, *space, {.max_iter = 300});
  EXPECT_GT(shard->error().value(), 1.5 * least);
  shard->place(start);
  lloyd_with_momentum(context, *shard, *space, {.max_iter = 300});
  EXPECT_LT(shard->error().value(), 1.01 * least);
}

TEST(Search, WeightsOfOneChangeNothing) {
  for (const std::size_t rows : {400, 9000}) {
    const Input input({.rows = rows, .columns = 4, .k = 19});
    const std::vector<double> ones(rows, 1);
    EXPECT_TRUE(
        same_bits(fit(input.rows(), {.k = 19, .weights = ones}), fit(input.rows(), {.k = 19})));
  }
}

TEST(Search, EndsAtItsBestWhereKeptGapsGoRoundAndRound) {
  Random random(1);
  Matrix rows(3000, 4);
  for (std::size_t at = 0; at < rows.values.size(); ++at) {
    const double value =
        8 * random_fraction(7, at % 32) + 2 * (random.fraction() + random.fraction());
    rows.values[at] = random.fraction() < 0.3 ? NAN : value;
  }
  FitOptions options{.k = 8, .features = std::vector<Feature>(4, {.low = 0, .high = 16})};
  int endless = 0;
  for (; options.seed < 6 || (endless == 0 && options.seed < 30); ++options.seed) {
    options.effort = Effort::automatic;
    const Fit found = fit(rows.view(), options);
    EXPECT_TRUE(found.converged);
    options.effort = Effort::plain;
    const Fit plain = fit(rows.view(), options);
    EXPECT_LT(found.error, plain.error);
    endless += plain.converged ? 0 : 1;
  }
  EXPECT_GT(endless, 0);
}

TEST(Search, FewIterationsMeanAPlainRun) {
  const Input input({.rows = 500, .columns = 4, .k = 9});
  EXPECT_TRUE(same_bits(fit(input.rows(), {.k = 9, .max_iter = 7}),
                        fit(input.rows(), {.k = 9, .effort = Effort::plain, .max_iter = 7})));
}

TEST(Search, NumbersClustersFromTheLargestUnlessCentersAreGiven) {
  const Planted planted({10, 40, 20, 30});
  const Fit sorted = fit(planted.rows.view(), {.k = 4, .largest_first = true});
  EXPECT_EQ(sorted.sizes, (std::vector<std::size_t>{40, 30, 20, 10}));
  EXPECT_TRUE(sorted.labels == reference::nearest(planted.rows, sorted.model.centers));
  const std::vector<double> start{0, 0, 10, 0, 0, 10, 10, 10};
  const FitOptions given{.k = 4, .start = MatrixView(start.data(), 4, 2), .largest_first = true};
  EXPECT_EQ(fit(planted.rows.view(), given).sizes, (std::vector<std::size_t>{10, 40, 20, 30}));
}

}  // namespace
}  // namespace kentron::testing
