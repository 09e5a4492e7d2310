#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "data/encoding.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"
#include "data/roles.hpp"

namespace kentron {
namespace data {
namespace {

/// Adds a note on the gaps that are filled, and returns whether there are any.
bool note_gaps(Context& context, const TableModel& model, const Table& table,
               const Conformed& given, std::vector<std::string>& notes) {
  constexpr std::size_t kMostNames = 5;
  const std::vector<std::size_t> used = model.used();
  const auto has_fill = [&](std::size_t j) { return !std::isnan(model.columns[j].fill); };
  if (std::none_of(used.begin(), used.end(), has_fill)) return false;
  const auto extents = measure_extents(context, Group(given.rows.view), given.positions);
  bool any = false;
  std::size_t filled = 0;
  std::vector<std::string> names;
  for (std::size_t j = 0; j < used.size(); ++j) {
    const ModelColumn& column = model.columns[used[j]];
    if (column.role() == Role::numeric) {
      require_finite(table, given.rows.view, given.positions[j], extents[j]);
    }
    any |= extents[j].gaps > 0;
    if (extents[j].gaps == 0 || !has_fill(used[j]) || is_presence_flag(column)) continue;
    filled += extents[j].gaps;
    if (names.size() < kMostNames)
      names.push_back(fmt::format("'{:.40}'", column.name));
    else
      names.back() = "others";
  }
  if (filled > 0) {
    notes.push_back(fmt::format("filled {} with the fit's means and modes, in {}",
                                counted(filled, "missing cell"), fmt::join(names, ", ")));
  }
  return any;
}

/// Adds a note on each column with unseen categories, and returns the rows that have any.
std::vector<std::size_t> note_unseen(const TableModel& model, const Conformed& given,
                                     std::vector<std::string>& notes) {
  const std::vector<std::size_t> used = model.used();
  std::vector<std::size_t> rows;
  for (std::size_t j = 0; j < used.size(); ++j) {
    if (!given.first_unseen[j]) continue;
    const std::size_t before = rows.size();
    for (std::size_t i = 0; i < given.rows.view.rows; ++i) {
      if (value_at(given.rows.view, i, given.positions[j]) == kUnknown) rows.push_back(i);
    }
    notes.push_back(
        fmt::format("column '{}' has a category that the model has not seen, such as '{:.40}', in "
                    "{}; the other "
                    "columns decide there",
                    model.columns[used[j]].name, given.first_unseen[j]->second,
                    counted(rows.size() - before, "row")));
  }
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

Assessment label(Context& context, const TableModel& model, const Rows& rows, Positions positions,
                 bool has_gaps, bool distances, const RunOptions& run) {
  const Rows encoded = encode(context, model, rows, positions, has_gaps);
  const Model centers{model.centers, model.metric, features_of(model)};
  if (distances) return assess(centers, encoded.view, {}, run);
  return {predict(centers, encoded.view, run), {}};
}

TablePrediction label_table(const TableModel& model, const Table& table, bool distances,
                            const RunOptions& run) {
  validate(run);
  check_model(model);
  Context context(run);
  const Conformed given = conform(context, model, table);
  std::vector<std::string> notes;
  const bool has_gaps = note_gaps(context, model, table, given, notes);
  std::vector<std::size_t> unseen = note_unseen(model, given, notes);

  // One-hot zeros would favor the centers whose shares are most even, so these rows are labelled
  // as mixed rows. Under the cosine, zeros are just right.
  if (!model.plain || model.metric == Metric::cosine) unseen.clear();
  Matrix apart(0, given.rows.view.columns);
  for (const std::size_t row : unseen) append_row(apart, given.rows.view, row);
  Assessment all = label(context, model, given.rows, given.positions, has_gaps, distances, run);
  if (!unseen.empty()) {
    TableModel mixed = model;
    mixed.centers = own_centers(model);
    mixed.plain = false;
    RunOptions on_cpu = run;
    on_cpu.device = Device::cpu;
    const Assessment some =
        label(context, mixed, {apart.view(), {}}, given.positions, has_gaps, distances, on_cpu);
    for (std::size_t i = 0; i < unseen.size(); ++i) {
      all.labels[unseen[i]] = some.labels[i];
      if (distances) all.distances[unseen[i]] = some.distances[i];
    }
  }
  return {std::move(all.labels), std::move(all.distances), std::move(notes)};
}

}  // namespace
}  // namespace data

TablePrediction predict(const TableModel& model, const Table& table, const RunOptions& run) {
  return data::label_table(model, table, false, run);
}

TablePrediction assess(const TableModel& model, const Table& table, const RunOptions& run) {
  return data::label_table(model, table, true, run);
}

}  // namespace kentron
