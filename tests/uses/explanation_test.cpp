#include "kentron/explanation.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace kentron {
namespace {

using testing::ElementsAre;
using testing::Field;

TEST(Explanation, AContrastIsInDeviations) {
  const std::vector<double> cells{0, 5, 0, 7, 0, 6, 8, 6};
  const Table table{{{"x"}, {"y"}}, {cells.data(), 4, 2}};
  const Explanation found = explain(fit(table, {.fit = {.k = 2}, .scaling = Scaling::none}).model);
  EXPECT_THAT(found.ranking, ElementsAre(0, 1));
  EXPECT_EQ(found.groups[1].share, 0.25);
  ASSERT_EQ(found.groups[1].traits.size(), 1) << "y is the same in both";
  const Trait& trait = found.groups[1].traits[0];
  EXPECT_EQ(trait.value, 8);
  EXPECT_EQ(trait.overall, 2);
  EXPECT_DOUBLE_EQ(trait.contrast, 6 / std::sqrt(12.0));
}

TEST(Examples, TheFarthestRowNamesItsOddestColumn) {
  std::vector<double> cells{0, 0, 1, 0, -2, 0, 0, 1, 1, 9};
  const Table table{.columns = {{"x"}, {"y"}}, .cells = {cells.data(), 5, 2}};
  const TableModel model = fit(table, {.fit = {.k = 1}, .scaling = Scaling::none}).model;
  const Examples found = find_examples(model, table);
  EXPECT_THAT(found.typical[0],
              ElementsAre(Field(&ExampleRow::row, 3), Field(&ExampleRow::row, 0)));
  EXPECT_EQ(found.farthest[0][0].row, 4);
  EXPECT_EQ(found.farthest[0][0].oddest, 1);
  EXPECT_DOUBLE_EQ(found.farthest[0][0].distance, std::sqrt(50.0));
}

TEST(Examples, TheScatterKeepsThePlaneThatTheRowsLieIn) {
  std::vector<double> cells;
  for (int i = 0; i < 5000; ++i) {
    const double along = std::sin(i) * 10;
    cells.insert(cells.end(), {std::cos(7.0 * i), 2 * along + 50, -1.5 * along});
  }
  const std::vector<double> before = cells;
  Table table{.columns = {{"x"}, {"y"}, {"z"}}, .cells = {cells.data(), 5000, 3}};
  const TableModel model = fit(table, {.fit = {.k = 2}, .scaling = Scaling::range}).model;
  table.expendable = true;
  const Scatter found = find_examples(model, table).scatter;
  EXPECT_EQ(cells, before);
  EXPECT_EQ(found.points.size(), 1500);
  EXPECT_NEAR(found.axes[0].variance, 2.0 / 3, 0.03);
  EXPECT_NEAR(found.axes[0].variance + found.axes[1].variance, 1, 0.01);
  EXPECT_THAT(found.axes[0].loadings, ElementsAre(Field(&Scatter::Loading::rises, true),
                                                  Field(&Scatter::Loading::rises, false)));
  EXPECT_THAT(found.axes[1].loadings, ElementsAre(Field(&Scatter::Loading::column, 0)));
}

}  // namespace
}  // namespace kentron
