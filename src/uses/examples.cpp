#include "uses/examples.hpp"

#include <algorithm>
#include <cmath>

#include "base/labelled_rows.hpp"
#include "data/encoding.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"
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

Labels labels_at(const Paged<std::int32_t>& labels, std::span<const std::size_t> rows) {
  Labels some(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) labels.read(rows[i], 1, &some[i]);
  return some;
}

void find_oddest(Context& context, Examples& examples, const TableModel& model,
                 const data::PagedTable& table, const Paged<std::int32_t>& all_labels) {
  std::vector<ExampleRow*> all;
  std::vector<std::size_t> rows;
  for (std::vector<ExampleRow>& own : examples.farthest) {
    for (ExampleRow& example : own) rows.push_back(all.emplace_back(&example)->row);
  }
  if (rows.empty()) return;
  const data::Conformed given = data::conform(context, model, table.excerpt(context, rows));
  const Labels labels = labels_at(all_labels, rows);
  const Matrix centers = own_centers(model);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<double> differences;
    data::for_each_used(model, [&](const ModelColumn& column, std::size_t offset) {
      const double cell = data::value_at(given.rows.view, i, given.positions[differences.size()]);
      differences.push_back(difference(column, cell, centers.row(labels[i]).subspan(offset)));
    });
    all[i]->oddest = std::ranges::max_element(differences) - differences.begin();
  }
}

}  // namespace

Examples uses::find_examples(const TableModel& model, data::PagedTable table,
                             const RunOptions& run) {
  table.head.expendable = false;
  const data::PagedPrediction found = data::predict_paged(model, table, true, run);
  Context context(run);
  const Labels groups_of_centers = uses::groups_of_centers(model);
  const std::vector<std::vector<ExampleRow>> none(uses::count_groups(model));
  Examples examples{none, none};
  // The distances ride along in the place of weights.
  const LabelledRows measured{table.cells, found.distances, found.labels};
  measured.for_each_window(context.memory(), 0, [&](const RowRun& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::int32_t group = groups_of_centers[rows.labels[i]];
      offer(examples.typical[group], {rows.first + i, rows.weights[i]}, std::less());
      offer(examples.farthest[group], {rows.first + i, rows.weights[i]}, std::greater());
    }
  });
  for (std::size_t group = 0; group < none.size(); ++group) {
    for (const ExampleRow& typical : examples.typical[group]) {
      std::erase_if(examples.farthest[group],
                    [&](const ExampleRow& far) { return far.row == typical.row; });
    }
  }
  find_oddest(context, examples, model, table, found.labels);
  constexpr std::size_t kMostPoints = 1500;
  const std::vector<std::size_t> sample = spread_indices(table.cells.size(), kMostPoints);
  Labels groups = labels_at(found.labels, sample);
  for (std::int32_t& label : groups) label = groups_of_centers[label];
  examples.scatter = scatter_of(
      context, model, data::conform(context, model, table.excerpt(context, sample)), groups);
  return examples;
}

Examples find_examples(const TableModel& model, const Table& table, const RunOptions& run) {
  return uses::find_examples(model, data::PagedTable::of(table), run);
}

}  // namespace kentron
