#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kentron/kentron.hpp"
#include "planted.hpp"

namespace kentron::testing {
namespace {

Fit choose(const Matrix& rows, const KRange& range) { return fit(rows.view(), {.k_range = range}); }

TEST(ChooseK, ScoresAWorkedExample) {
  Matrix rows(4, 1);
  rows.values = {0, 2, 10, 12};
  const Fit found = choose(rows, {{3, 1, 2, 2}});
  const std::vector<KScore>& scores = found.choice->scores;
  ASSERT_EQ(scores.size(), 3);
  EXPECT_EQ(scores[0].error, 104);
  EXPECT_TRUE(std::isnan(scores[0].calinski_harabasz) && std::isnan(scores[0].silhouette));
  EXPECT_DOUBLE_EQ(scores[1].calinski_harabasz, (100.0 / 1) / (4.0 / 2));
  EXPECT_DOUBLE_EQ(scores[1].silhouette, (9.0 / 11 + 7.0 / 9) / 2);
  EXPECT_DOUBLE_EQ(scores[2].calinski_harabasz, (102.0 / 2) / (2.0 / 1));
  EXPECT_EQ(found.sizes.size(), 2);
  EXPECT_EQ(found.choice->verdict, "k = 2 scores best.");
}

TEST(ChooseK, AnOpenRangeGrowsToThePlantedGroups) {
  for (const std::size_t groups : {3, 14, 40}) {
    const Planted planted(std::vector<std::size_t>(groups, 200));
    const Fit found = choose(planted.rows, KRange::automatic());
    ASSERT_EQ(found.sizes.size(), groups);
    EXPECT_TRUE(planted.found_by(found.labels));
    EXPECT_TRUE(found.choice->clear);
  }
}

TEST(ChooseK, AnOpenRangeGrowsWhateverTheSeed) {
  const Planted planted(std::vector<std::size_t>(40, 100));
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const Fit found = fit(planted.rows.view(), {.k_range = KRange::automatic(), .seed = seed});
    EXPECT_EQ(found.sizes.size(), 40) << seed;
  }
}

TEST(ChooseK, SaysWhenThereAreNoClearGroupsOrTheRangeEndsTooSoon) {
  Random random(1);
  for (const std::size_t columns : {1, 2, 3, 10}) {
    Matrix rows(2000, columns);
    for (double& value : rows.values) value = random.fraction() + random.fraction();
    EXPECT_FALSE(choose(rows, {{2, 3, 4, 5, 6, 7, 8, 9, 10}}).choice->clear) << columns;
  }
  const Fit cut_short = choose(Planted(std::vector<std::size_t>(9, 50)).rows, {{6, 7, 8}});
  EXPECT_FALSE(cut_short.choice->clear);
  EXPECT_NE(cut_short.choice->verdict.find("there may be more groups"), std::string::npos);
}

TEST(ChooseK, SeesAGapAmongManyColumnsOfNoise) {
  Random random(2);
  const auto verdict = [&](const std::vector<double>& places, double stretch) {
    Matrix rows(900, 12);
    for (double& value : rows.values) value = random.fraction();
    for (std::size_t i = 0; i < rows.rows; ++i) {
      rows.row(i)[0] += places[i % places.size()];
      if (i % 3 > 0) rows.row(i)[1] = 0.5 + stretch * (rows.row(i)[1] - 0.5);
    }
    const KChoice choice = *choose(rows, {{2, 3, 4, 5, 6}}).choice;
    EXPECT_LT(std::ranges::max(choice.scores, {}, &KScore::silhouette).silhouette, 0.45);
    return choice.verdict;
  };
  EXPECT_EQ(verdict({0, 1.8}, 1), "k = 2 scores best.");
  EXPECT_NE(verdict({0, 1}, 1).find("no clear groups"), std::string::npos);
  EXPECT_NE(verdict({0, 1.7, 1.7}, 3).find("only 1 of the clusters stands"), std::string::npos);
}

TEST(ChooseK, IsNotCarriedAwayInOneDimensionOrByFewRows) {
  Random random(3);
  Matrix line(1000, 1);
  for (std::size_t i = 0; i < line.rows; ++i)
    line.values[i] = static_cast<double>(4 * (i % 2)) + random.fraction() + random.fraction();
  EXPECT_EQ(choose(line, KRange::automatic()).sizes.size(), 2);
  const Matrix few = Planted({10, 10, 10}).rows;
  EXPECT_EQ(choose(few, KRange::automatic()).sizes.size(), 3);
  EXPECT_EQ(choose(few, {{2, 3, 4, 5, 10, 20, 28}}).sizes.size(), 3);

  Matrix padded = few;
  padded.values.resize(600);
  padded.rows = 300;
  std::vector<double> weights(30, 1);
  weights.resize(300);
  const Fit weighted = fit(padded.view(), {.k_range = KRange::automatic(), .weights = weights});
  EXPECT_EQ(weighted.choice->scores.back().k, 6);
  EXPECT_EQ(weighted.sizes.size(), 3);
}

TEST(ChooseK, AnOpenRangeFindsManyGroupsInManyDimensions) {
  Random random(4);
  Matrix rows(1200, 30);
  for (std::size_t at = 0; at < rows.values.size(); ++at)
    rows.values[at] = 5 * random_fraction(9, at % (40 * rows.columns)) + random.fraction();
  EXPECT_EQ(choose(rows, KRange::automatic()).sizes.size(), 40);
}

TEST(ChooseK, AnOpenRangeFindsGroupsThatFillAPlane) {
  Random random(5);
  const auto noise = [&] { return random.fraction() + random.fraction() + random.fraction(); };
  Matrix rows(0, 2);
  for (int i = 0; i < 10'000; ++i) {
    rows.append(std::vector{i % 10 + 0.4 * noise(), i / 10 % 10 + 0.4 * noise()});
  }
  EXPECT_EQ(choose(rows, KRange::automatic()).sizes.size(), 100);

  Matrix blob(3000, 2);
  for (double& value : blob.values) value = noise();
  const Fit divided = choose(blob, KRange::automatic());
  EXPECT_LE(divided.sizes.size(), 16);
  EXPECT_FALSE(divided.choice->clear);
}

TEST(ChooseK, OutliersAreNotCalledGroups) {
  const Fit found = choose(Planted({600, 4, 3}, 1000).rows, {{2, 3, 4, 5}});
  EXPECT_FALSE(found.choice->clear);
  EXPECT_NE(found.choice->verdict.find("outliers"), std::string::npos) << found.choice->verdict;
}

TEST(ChooseK, FewDistinctRowsGiveTheirNumber) {
  Matrix rows(30, 1);
  for (std::size_t i = 0; i < 30; ++i) rows.values[i] = static_cast<double>(i % 3);
  const Fit found = choose(rows, KRange::automatic());
  EXPECT_EQ(found.sizes, (std::vector<std::size_t>{10, 10, 10}));
  EXPECT_TRUE(found.warnings.empty());
}

TEST(ChooseK, RefusesRangesThatCannotBeTried) {
  const Matrix rows = Planted({5, 5}).rows;
  EXPECT_THROW(choose(rows, {}), OptionError);
  EXPECT_THROW(choose(rows, {{1}}), OptionError);
  EXPECT_THROW(choose(rows, {{0, 1, 2}}), OptionError);
  EXPECT_THROW(choose(rows, {{2, 11}}), DataError);
  EXPECT_THROW(choose(Planted({1, 1}).rows, KRange::automatic()), DataError);
}

}  // namespace
}  // namespace kentron::testing
