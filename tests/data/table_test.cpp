#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "kentron/table_model.hpp"

namespace kentron {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Type = Column::Type;

Table table_of(std::vector<Column> columns, std::vector<double> cells) {
  const auto owner = std::make_shared<std::vector<double>>(std::move(cells));
  const MatrixView view(owner->data(), owner->size() / columns.size(), columns.size());
  return {std::move(columns), view, owner};
}

/// A counter, a color and two numbers with gaps. Enough rows for several threads.
Table random_table(const std::vector<std::string>& colors) {
  const std::array<std::string, 3> used{"red", "green", "blue"};
  std::mt19937 random(1);
  std::vector<double> cells;
  for (int i = 0; i < 40000; ++i) {
    const auto color = std::find(colors.begin(), colors.end(), used[random() % 3]);
    const double x = std::ldexp(random(), -static_cast<int>(random() % 40));
    const double y = random() % 20 == 0 ? NAN : random() % 1000 / 7.0;
    cells.insert(cells.end(), {1.0 * i, 1.0 * (color - colors.begin()), x, y});
  }
  return table_of({{"n"}, {"color", Type::text, colors}, {"x"}, {"y"}}, std::move(cells));
}

TEST(Table, NoBitDependsOnTheListOfValuesOnThreadsOrOnWorkingInPlace) {
  for (const Categories categories : {Categories::shares, Categories::mode}) {
    const TableOptions options{.fit = {.k = 4, .max_iter = 3}, .categories = categories};
    const Table table = random_table({"red", "green", "blue"});
    const TableFit first = fit(table, options, {.threads = 1});
    Table other = random_table({"unused", "blue", "red", "green"});
    EXPECT_EQ(predict(first.model, other).labels, first.labels);
    other.expendable = true;
    const TableFit second = fit(other, options, {.threads = 4});
    EXPECT_TRUE(second.model.centers == first.model.centers);
    EXPECT_EQ(second.labels, first.labels);
    EXPECT_THAT(second.model.columns[1].categories, ElementsAre("blue", "green", "red"));
    EXPECT_EQ(predict(first.model, table).labels, first.labels) << "the cells were overwritten";
  }
}

TEST(Table, TextThatHoldsNumbersIsNumbersUnlessDeclared) {
  Table table = table_of({{"a", Type::text, {"1.5", " ", "4.5", "oops"}}}, {0, 1, 2});
  EXPECT_THAT(own_centers(fit(table, {.fit = {.k = 1}}).model).values, ElementsAre(3));
  table.columns[0].declared = true;
  EXPECT_THAT(fit(table, {.fit = {.k = 1}}).model.columns[0].categories, ElementsAre("1.5", "4.5"));

  const Table stray = table_of({{"a", Type::text, {"1.5", "4.5", "oops"}}}, {0, 2, 1});
  EXPECT_THAT([&] { fit(stray, {.fit = {.k = 1}}); },
              testing::ThrowsMessage<CellError>(HasSubstr("row index 1: 'oops' is not a number")));
}

TEST(Table, ACellThatIsNoIndexOrIsInfiniteIsRefused) {
  const TableOptions options{.fit = {.k = 1}};
  EXPECT_THROW(fit(table_of({{"a", Type::text, {"x"}}}, {0, 1}), options), DataError);
  EXPECT_THROW(fit(table_of({{"a"}}, {0, INFINITY}), options), CellError);
  const TableModel model = fit(table_of({{"a"}}, {0, 2}), options).model;
  EXPECT_THROW(predict(model, table_of({{"a"}}, {INFINITY})), CellError);
}

TEST(Table, AModelMadeByHandMayHaveNoScaleAndGapsInItsCenters) {
  TableModel model{.columns = {{.name = "flat", .feature = {.scale = 0}},
                               {.name = "x", .feature = {.offset = 10, .scale = 10, .high = 1}}},
                   .centers = Matrix(2, 2)};
  model.centers.values = {5, 10, 5, NAN};
  const TablePrediction found = assess(model, table_of({{"x"}, {"flat"}}, {12.5, 99, 17.5, 99}));
  EXPECT_THAT(found.labels, ElementsAre(0, 0));
  EXPECT_THAT(found.distances, ElementsAre(0.25, 0.75));
}

TEST(Profile, EqualsAHandWorkedOne) {
  Table table =
      table_of({{"x"}, {"c", Type::text, {"a", "b"}}}, {1, 0, 5, NAN, NAN, 1, 1e300, 0, 7, 1});
  table.weights = {3, 1, 0.5, 1, 0};
  const Labels labels{0, 0, 0, -1, 1};
  const Profile found = profile(table, {.clusters = 2, .labels = labels, .medians = true});
  EXPECT_EQ(found.all.weight, 5.5);
  EXPECT_DOUBLE_EQ(found.all.columns[0].mean, 2e299);
  const std::vector<ColumnProfile>& first = found.clusters[0].columns;
  EXPECT_EQ(first[0].missing, 0.5);
  EXPECT_EQ(first[0].mean, 2);
  EXPECT_EQ(first[0].median, 1);
  EXPECT_DOUBLE_EQ(first[0].deviation, 2);
  EXPECT_THAT(first[1].counts, ElementsAre(3, 0.5));
  EXPECT_EQ(first[1].missing, 1);
  EXPECT_TRUE(std::isnan(found.clusters[1].columns[0].mean));
}

TEST(Profile, NoBitDependsOnTheOrderOfTheRows) {
  Table table = random_table({"red", "green", "blue"});
  const auto* cells = static_cast<const double*>(table.cells.data);
  std::vector<double> reversed;
  for (std::size_t i = table.cells.rows; i-- > 0;) {
    reversed.insert(reversed.end(), cells + 4 * i, cells + 4 * i + 4);
    table.weights.push_back(1.0 / (1 + i % 97));
  }
  Table other = table_of(table.columns, reversed);
  other.weights.assign(table.weights.rbegin(), table.weights.rend());
  const GroupProfile one = profile(table, {}, {.threads = 1}).all;
  const GroupProfile two = profile(other, {}, {.threads = 4}).all;
  EXPECT_EQ(one.columns[1].counts, two.columns[1].counts);
  for (const std::size_t j : {2, 3}) {
    EXPECT_EQ(one.columns[j].mean, two.columns[j].mean);
    EXPECT_EQ(one.columns[j].deviation, two.columns[j].deviation);
    EXPECT_EQ(one.columns[j].missing, two.columns[j].missing);
  }
}

}  // namespace
}  // namespace kentron
