#include "kentron/classifier.hpp"

#include <gmock/gmock.h>

#include <array>

namespace kentron {
namespace {

using testing::ElementsAre;

constexpr std::array<float, 7> kValues{0, 100, 2, 100, 10, 55, 14};
const MatrixView kRows(kValues.data(), kValues.size(), 1);
const Labels kClasses{0, 3, 0, 3, 0, -1, 0};

TEST(Classifier, EachClassIsClusteredByItself) {
  const std::vector<double> weights{3, 1, 1, 1, 1, 1, 1};
  const Prototypes found =
      fit_classifier(kRows, kClasses, {.k = 2, .weights = weights, .largest_first = true});
  EXPECT_THAT(found.fit.model.centers.values, ElementsAre(0.5, 12, 100));
  EXPECT_THAT(found.classes, ElementsAre(0, 0, 3));
  EXPECT_THAT(found.fit.labels, ElementsAre(0, 2, 0, 2, 1, -1, 1));
  EXPECT_EQ(found.fit.error, 3 * 0.25 + 2.25 + 4 + 4);
  EXPECT_THAT(classify(found, kRows), ElementsAre(0, 3, 0, 3, 0, 0, 0));
}

TEST(Classifier, SparseRowsGiveTheSameCenters) {
  const std::vector<std::int64_t> starts{0, 0, 1, 2, 3, 4, 5, 6};
  const std::vector<std::int32_t> indices(6);
  MatrixView sparse(kValues.data() + 1, kValues.size(), 1);
  sparse.row_starts = starts.data();
  sparse.indices = indices.data();
  EXPECT_THAT(fit_classifier(sparse, kClasses, {.k = 1}).fit.model.centers.values,
              ElementsAre(6.5, 100));
}

TEST(Classifier, AClassWithoutWeightGetsNoCenters) {
  const std::vector<double> weights{1, 0, 1, 0, 1, 1, 1};
  EXPECT_THAT(fit_classifier(kRows, kClasses, {.k = 1, .weights = weights}).classes,
              ElementsAre(0));
}

TEST(Classifier, ABadRowIsNamedByItsPlaceAmongAllRows) {
  const std::vector<double> values{1, 2, 3, 0};
  EXPECT_THAT(
      [&] {
        fit_classifier({values.data(), 4, 1}, Labels{0, 1, 0, 1},
                       {.k = 1, .metric = Metric::cosine});
      },
      testing::Throws<RowError>(testing::Field(&RowError::row, 3)));
}

TEST(Classifier, BadClassesAndOptionsAreRefused) {
  EXPECT_THROW(fit_classifier(kRows, Labels(6), {}), DataError);
  EXPECT_THROW(fit_classifier(kRows, Labels(7, -1), {}), DataError);
  EXPECT_THROW(fit_classifier(kRows, Labels(7, -2), {}), RowError);
  EXPECT_THROW(fit_classifier(kRows, kClasses, {.k_range = KRange::automatic()}), OptionError);
}

}  // namespace
}  // namespace kentron
