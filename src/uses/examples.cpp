#include <algorithm>
#include <cmath>

#include "data/encoding.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"
#include "kentron/explanation.hpp"
#include "shard/host_rows.hpp"
#include "space/features.hpp"
#include "uses/groups.hpp"
#include "uses/scatter.hpp"

namespace kentron {
namespace {

constexpr std::size_t kMostExamples = 2;

/// Keeps the first few in the order of `before`, and of equals the earliest.
template <class Before>
void offer(std::vector<ExampleRow>& kept, const ExampleRow& row, const Before& before) {
  if (kept.size() == kMostExamples && !before(row.distance, kept.back().distance)) return;
  kept.insert(std::ranges::upper_bound(kept, row.distance, before, &ExampleRow::distance), row);
  if (kept.size() > kMostExamples) kept.pop_back();
}

/// About as the distance sees it: in scaled units, or from 0 to 1 for a category.
double difference(const ModelColumn& column, double cell, std::span<const double> center) {
  const Feature& feature = column.feature;
  if (std::isnan(cell) || std::isnan(center[0])) return 0;
  if (feature.kind == Feature::Kind::number) {
    return std::abs(scaled(feature, cell) - scaled(feature, center[0]));
  }
  if (feature.kind == Feature::Kind::mode || cell == data::kUnknown)
    return cell == center[0] ? 0 : 1;
  return 1 - center[static_cast<std::size_t>(cell)];
}

data::Conformed conformed_rows(Context& context, const TableModel& model, const Table& table,
                               std::span<const std::size_t> rows) {
  const auto cells = std::make_shared<OwnedRows>(PagedRows(table.cells).copy(context, rows));
  return data::conform(context, model, {table.columns, cells->view(), cells, table.named});
}

void find_oddest(Context& context, Examples& examples, const TableModel& model, const Table& table,
                 const Labels& labels) {
  std::vector<ExampleRow*> all;
  std::vector<std::size_t> rows;
  for (std::vector<ExampleRow>& own : examples.farthest) {
    for (ExampleRow& example : own) rows.push_back(all.emplace_back(&example)->row);
  }
  if (rows.empty()) return;
  const data::Conformed given = conformed_rows(context, model, table, rows);
  const Matrix centers = own_centers(model);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<double> differences;
    data::for_each_used(model, [&](const ModelColumn& column, std::size_t offset) {
      const double cell = data::value_at(given.rows.view, i, given.positions[differences.size()]);
      differences.push_back(difference(column, cell, centers.row(labels[rows[i]]).subspan(offset)));
    });
    all[i]->oddest = std::ranges::max_element(differences) - differences.begin();
  }
}

}  // namespace

Examples find_examples(const TableModel& model, const Table& table, const RunOptions& run) {
  Table borrowed = table;
  borrowed.expendable = false;
  const TablePrediction found = assess(model, borrowed, run);
  const Labels groups_of_centers = uses::groups_of_centers(model);
  const std::vector<std::vector<ExampleRow>> none(uses::count_groups(model));
  Examples examples{none, none};
  for (std::size_t i = 0; i < found.labels.size(); ++i) {
    const std::int32_t group = groups_of_centers[found.labels[i]];
    offer(examples.typical[group], {i, found.distances[i]}, std::less());
    offer(examples.farthest[group], {i, found.distances[i]}, std::greater());
  }
  for (std::size_t group = 0; group < none.size(); ++group) {
    for (const ExampleRow& typical : examples.typical[group]) {
      std::erase_if(examples.farthest[group],
                    [&](const ExampleRow& far) { return far.row == typical.row; });
    }
  }
  Context context(run);
  find_oddest(context, examples, model, table, found.labels);
  constexpr std::size_t kMostPoints = 1500;
  const std::vector<std::size_t> sample = spread_indices(table.cells.rows, kMostPoints);
  Labels groups;
  for (const std::size_t row : sample) groups.push_back(groups_of_centers[found.labels[row]]);
  examples.scatter =
      uses::scatter_of(context, model, conformed_rows(context, model, table, sample), groups);
  return examples;
}

}  // namespace kentron
