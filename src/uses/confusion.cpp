#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "data/header.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"
#include "kentron/classifier.hpp"

namespace kentron {

ClassifierTest test_classifier(const TableModel& model, const Table& table, const RunOptions& run) {
  if (!model.target) throw OptionError("the model is not a classifier");
  const Target& target = *model.target;
  const std::size_t position = data::find_target(model, data::Header::of(table));
  Table borrowed = table;
  borrowed.expendable = false;
  TablePrediction found = predict(model, borrowed, run);
  const Labels predicted = classes_of(target, std::move(found.labels));

  const std::size_t known = target.classes.size();
  const data::Gaps gaps(model.na);
  const data::Recoding recoding(table.columns[position], position,
                                {target.name, "", {Feature::Kind::mode, known}, target.classes},
                                gaps);
  ClassifierTest test{.classes = target.classes,
                      .confusion = std::vector(known, std::vector<std::size_t>(known)),
                      .notes = std::move(found.notes)};
  std::unordered_map<std::string, std::size_t> unseen;
  const auto index_of_unseen = [&](std::size_t row) {
    const auto [entry, is_new] =
        unseen.try_emplace(data::cell_text(table, row, position), test.classes.size());
    if (is_new) {
      test.classes.push_back(entry->first);
      test.confusion.emplace_back(known);
    }
    return entry->second;
  };
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    const double cell = recoding(data::value_at(table.cells, i, position));
    if (std::isnan(cell)) continue;
    const std::size_t index =
        cell == data::kUnknown ? index_of_unseen(i) : static_cast<std::size_t>(cell);
    ++test.confusion[index][predicted[i]];
    ++test.rows;
  }
  if (test.rows == 0) throw DataError(fmt::format("column '{}' has no values", target.name));

  std::size_t right = 0;
  for (std::size_t i = 0; i < known; ++i) right += test.confusion[i][i];
  test.accuracy = static_cast<double>(right) / static_cast<double>(test.rows);
  if (test.rows < predicted.size()) {
    test.notes.push_back(fmt::format("passed over {} without a class",
                                     data::counted(predicted.size() - test.rows, "test row")));
  }
  if (!unseen.empty()) {
    test.notes.push_back(
        fmt::format("the test has a class that the model has not seen, such as '{:.40}'; its rows "
                    "count as wrong",
                    test.classes[known]));
  }
  return test;
}

}  // namespace kentron
