#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "each_way.hpp"
#include "reference.hpp"
#include "sparse_rows.hpp"

namespace kentron::testing {
namespace {

/// The case's rows, with most values in each but the first set to zero.
Matrix thinned(const Input& input, double kept) {
  Matrix rows = reference::to_matrix(input.rows());
  for (std::size_t at = 0; at < rows.values.size(); ++at) {
    if (at % rows.columns > 0 && random_fraction(1, at) > kept) rows.values[at] = 0;
  }
  return rows;
}

TEST(Sparse, FitsEqualThoseOfTheDenseRows) {
  const std::vector<Case> cases{{.rows = 300, .columns = 1, .k = 3},
                                {.rows = 500, .columns = 40, .k = 9, .weighted = true},
                                {.rows = 5000, .columns = 90, .k = 37},
                                {.rows = 900, .columns = 300, .k = 20, .metric = Metric::cosine},
                                {.kind = Kind::islands, .rows = 600, .columns = 12, .k = 17},
                                {.kind = Kind::skewed, .rows = 600, .columns = 30, .k = 70}};
  for (Case spec : cases) {
    for (const double kept : {0.1, 1.0}) {
      spec.type = ElementType::float64;
      SCOPED_TRACE(spec);
      const Input input(spec);
      const Matrix rows = thinned(input, kept);
      const OwnedRows sparse = to_sparse(rows.view());
      const Fit expected = reference::fit(rows.view(), input.options());
      const Fit found = fit(sparse.view(), input.options());
      EXPECT_TRUE(found.labels == expected.labels);
      EXPECT_NEAR(found.error, expected.error, 1e-13 * expected.error);
      // Unit lengths are summed in another order.
      EXPECT_TRUE(spec.metric == Metric::cosine || found.model.centers == expected.model.centers);
      EXPECT_TRUE(predict(found.model, sparse.view()) == found.labels);
    }
  }
}

TEST(Sparse, GivesTheSameBitsEachWay) {
  for (const Case& spec : small_cases(36)) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    const OwnedRows sparse = to_sparse(input.rows());
    FitOptions options = input.options();
    options.effort = Effort::plain;
    if (spec.rows % 2 == 0) options.start.reset();
    expect_each_way(sparse.view(), options, fit(sparse.view(), options));
  }
}

TEST(Sparse, ColumnsThatNoRowUsesChangeNothing) {
  const OwnedRows rows(ElementType::float64, 1000, {0, 1, 2, 4, 5}, {7, 7, 3, 900, 900});
  std::ranges::copy(std::vector{1.0, 3.0, 1.0, 20.0, 22.0}, static_cast<double*>(rows.row(0)));
  const Fit found = fit(rows.view(), {.k = 2});
  Matrix expected(2, 1000);
  expected.row(found.labels[0])[7] = 2;
  expected.row(found.labels[3])[3] = 0.5;
  expected.row(found.labels[3])[900] = 21;
  EXPECT_TRUE(found.model.centers == expected);
  EXPECT_EQ(found.error, 4.5);
}

TEST(Sparse, SeesASmallValueBesideAHugeOne) {
  const std::vector<double> row{1e9, 0};
  Model model{Matrix(2, 2)};
  model.centers.values = {1e9, 2e-3, 1e9, 1e-3};
  const Assessment found = assess(model, to_sparse({row.data(), 1, 2}).view());
  EXPECT_EQ(found.labels[0], 1);
  EXPECT_DOUBLE_EQ(found.distances[0], 1e-3);
}

TEST(Sparse, RefusesIndicesOutOfRangeOrOrder) {
  using Indices = std::vector<std::int32_t>;
  for (const Indices& indices :
       {Indices{0, 2, 1}, Indices{0, 1, 1}, Indices{0, 1, 3}, Indices{-1, 0, 1}}) {
    const OwnedRows rows(ElementType::float64, 3, {0, 1, 3}, indices);
    std::fill_n(static_cast<double*>(rows.row(0)), 3, 1.0);
    EXPECT_THROW(fit(rows.view(), {.k = 1}), RowError);
  }
  const OwnedRows falling(ElementType::float64, 3, {0, 3, 1}, {0, 1, 2});
  EXPECT_THROW(fit(falling.view(), {.k = 1}), DataError);
}

}  // namespace
}  // namespace kentron::testing
