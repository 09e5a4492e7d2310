#include <algorithm>

#include "kentron/explanation.hpp"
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

}  // namespace

Examples find_examples(const TableModel& model, const Table& table, const RunOptions& run) {
  Table borrowed = table;
  borrowed.expendable = false;
  TablePrediction found = assess(model, borrowed, run);
  const Labels groups_of_centers = uses::groups_of_centers(model);
  const std::vector<std::vector<ExampleRow>> none(uses::count_groups(model));
  Examples examples{none, none};
  for (std::size_t i = 0; i < found.labels.size(); ++i) {
    const std::int32_t group = found.labels[i] = groups_of_centers[found.labels[i]];
    offer(examples.typical[group], {i, found.distances[i]}, std::less());
    offer(examples.farthest[group], {i, found.distances[i]}, std::greater());
  }
  for (std::size_t group = 0; group < none.size(); ++group) {
    for (const ExampleRow& typical : examples.typical[group]) {
      std::erase_if(examples.farthest[group],
                    [&](const ExampleRow& far) { return far.row == typical.row; });
    }
  }
  examples.scatter = uses::scatter_of(model, borrowed, found.labels, run);
  return examples;
}

}  // namespace kentron
