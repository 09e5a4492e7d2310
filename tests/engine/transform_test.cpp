#include "kentron/transform.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "each_way.hpp"
#include "sparse_rows.hpp"

namespace kentron::testing {
namespace {

std::vector<double> distances_of(const ModelView& model, const MatrixView& rows, int threads = 0) {
  std::vector<double> distances(rows.rows * model.centers.rows);
  transform(model, rows, distances, {.threads = threads});
  return distances;
}

/// Euclidean or Manhattan, from differences in long double.
double plain_distance(std::span<const double> row, std::span<const double> center, Metric metric) {
  long double sum = 0;
  for (std::size_t j = 0; j < row.size(); ++j) {
    const long double gap = static_cast<long double>(row[j]) - center[j];
    sum += metric == Metric::manhattan ? std::abs(gap) : gap * gap;
  }
  return static_cast<double>(metric == Metric::manhattan ? sum : std::sqrt(sum));
}

/// Its centers stand on rows, and may repeat.
Model model_of(const Input& input, Metric metric) {
  return {widened(*input.options().start), metric};
}

void expect_true_distances(const Model& model, const MatrixView& dense, const MatrixView& rows) {
  const Matrix wide = widened(dense);
  const std::vector<double> distances = distances_of(model, rows);
  for (std::size_t at = 0; at < distances.size(); ++at) {
    const std::size_t k = model.centers.rows;
    const double expected =
        plain_distance(wide.row(at / k), model.centers.row(at % k), model.metric);
    ASSERT_NEAR(distances[at], expected, 2e-12 * expected) << "at " << at;
  }
}

TEST(Transform, GivesTrueDistancesAndZeroAtACenter) {
  for (Case spec : small_cases(240)) {
    SCOPED_TRACE(spec);
    spec.metric = Metric::euclidean;
    const Input input(spec);
    for (const Metric metric : {Metric::euclidean, Metric::manhattan}) {
      expect_true_distances(model_of(input, metric), input.rows(), input.rows());
    }
    expect_true_distances(model_of(input, spec.metric), input.rows(),
                          to_sparse(input.rows()).view());
  }
}

void expect_same_bits_each_way(const Model& model, const MatrixView& rows) {
  const std::vector<double> expected = distances_of(model, rows, 1);
  std::vector<float> narrowed(expected.begin(), expected.end());
  for (float& value : narrowed) value = std::min(value, std::numeric_limits<float>::max());
  for_each_target([&] {
    EXPECT_TRUE(distances_of(model, rows, 3) == expected);
    std::vector<float> floats(expected.size());
    transform(model, rows, floats);
    EXPECT_TRUE(floats == narrowed);
  });
  const std::vector<double> last = distances_of(model, rows.slice(rows.rows - 1, 1));
  EXPECT_TRUE(std::ranges::equal(last, std::span(expected).last(last.size())));
}

TEST(Transform, GivesTheSameBitsOnAnyTargetThreadsAndRows) {
  std::vector<Case> cases = small_cases(240);
  cases.push_back({Kind::groups, 301, 450, 70, ElementType::float64});
  cases.push_back({Kind::islands, 5003, 3, 41, ElementType::float32});
  for (const Case& spec : cases) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    const Model model = fit(input.rows(), input.options()).model;
    expect_same_bits_each_way(model, input.rows());
    expect_same_bits_each_way(model, to_sparse(input.rows()).view());
  }
}

TEST(Transform, RefusesATableOfAnotherSize) {
  const Model model{Matrix(2, 3)};
  std::vector<double> distances(3);
  EXPECT_THROW(transform(model, model.centers.view(), distances), OptionError);
}

void expect_as_assessed(const Model& model, const MatrixView& rows) {
  const Assessment expected = assess(model, rows);
  EXPECT_EQ(predict(model, rows), expected.labels);
  const Labelling found = predict_with_error(model, rows);
  EXPECT_EQ(found.labels, expected.labels);
  EXPECT_NEAR(found.error, expected.error, rows.sparse() ? 1e-10 * expected.error : 0);
}

TEST(FewRows, GetTheLabelsThatAShardGives) {
  for (const Case& spec : small_cases(240)) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    const OwnedRows sparse = to_sparse(input.rows());
    for (const Model& model :
         {fit(input.rows(), input.options()).model, model_of(input, Metric::euclidean)}) {
      for (std::size_t first = 0, count = 1; count < 10 && first + count <= spec.rows;
           first += count++) {
        expect_as_assessed(model, input.rows().slice(first, count));
        expect_as_assessed(model, sparse.view().slice(first, count));
      }
    }
  }
}

TEST(FewRows, RefusesCentersThatPredictRefuses) {
  Matrix row(1, 2);
  row.values = {1, 0};
  for (const double value : {std::nan(""), std::numeric_limits<double>::infinity(), 1e141}) {
    for (const std::size_t place : {1, 3}) {
      Model model{Matrix(2, 2)};
      model.centers.values[place] = value;
      EXPECT_THROW(predict(model, row.view()), DataError);
      EXPECT_THROW(predict(model, to_sparse(row.view()).view()), DataError);
    }
  }
  EXPECT_THROW(predict(Model{Matrix(2, 3)}, row.view()), DataError);
}

}  // namespace
}  // namespace kentron::testing
