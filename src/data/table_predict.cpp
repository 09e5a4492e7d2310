#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "data/encoding.hpp"
#include "data/local_table.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"
#include "kentron/transform.hpp"

namespace kentron {
namespace data {
namespace {

/// `some` has equally many values for each of these rows, or none.
template <class T>
void replace_rows(std::vector<T>& all, std::span<const std::size_t> rows,
                  const std::vector<T>& some) {
  const std::size_t width = some.size() / rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(some.data() + i * width, width, all.data() + rows[i] * width);
  }
}

/// The end of the new values that lies ten times the fit's range beyond it, if one does.
std::optional<double> far_value(const Feature& feature, const Extent& extent) {
  const double margin = 10 * (feature.high - feature.low);
  if (margin == 0 || extent.is_empty()) return std::nullopt;
  if (scaled(feature, extent.most) > feature.high + margin) return extent.most;
  if (scaled(feature, extent.least) < feature.low - margin) return extent.least;
  return std::nullopt;
}

/// What is found for each row.
enum class Finding { label, label_and_distance, all_distances };

/// Labels a table a window at a time, and keeps count of what the user should know.
class TableLabeler {
 public:
  TableLabeler(Context& context, const TableModel& model, Finding finding)
      : context_(context), model_(model), finding_(finding) {}

  Assessment label(const Table& window) {
    const Conformed given = conform(context_, model_, window);
    const bool has_gaps = count_gaps(window, given);
    std::vector<std::size_t> unseen = count_unseen(given);

    // One-hot zeros would favor the centers whose shares are most even, so these rows are labelled
    // as mixed rows. Under the cosine, zeros are just right.
    if (!model_.plain || model_.metric == Metric::cosine) unseen.clear();
    Matrix apart(0, given.rows.view.columns);
    for (const std::size_t row : unseen) append_row(apart, given.rows.view, row);
    Assessment all;
    try {
      all = label_by(model_, given.rows, given.positions, has_gaps, context_.options());
    } catch (const CellError& error) {
      throw in_table_terms(error, model_, window, given.positions);
    }
    if (unseen.empty()) return all;
    TableModel mixed = model_;
    mixed.centers = own_centers(model_);
    mixed.plain = false;
    RunOptions on_cpu = context_.options();
    on_cpu.device = Device::cpu;
    const Assessment some = label_by(mixed, {apart.view(), {}}, given.positions, has_gaps, on_cpu);
    replace_rows(all.labels, unseen, some.labels);
    replace_rows(all.distances, unseen, some.distances);
    return all;
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes = notes_on_gaps();
    for (std::size_t j = 0; j < used_.size(); ++j) {
      const ModelColumn& column = model_.columns[used_[j]];
      if (const auto far = far_value(column.feature, counts_[j].range); far && !column.is_date) {
        notes.push_back(fmt::format(
            "column '{}' reaches {:.6g}, which is far from any value of the fit; check its unit",
            column.name, *far));
      }
      if (counts_[j].unseen == 0) continue;
      notes.push_back(fmt::format(
          "column '{}' has a category that the model has not seen, such as '{:.40}', in {}; the "
          "other columns decide there",
          column.name, counts_[j].first_unseen, counted(counts_[j].unseen, "row")));
    }
    return notes;
  }

 private:
  struct Counts {
    std::size_t gaps = 0;
    std::size_t unseen = 0;
    std::string first_unseen;
    Extent range{.present = {}, .least = HUGE_VAL, .most = -HUGE_VAL};
  };

  [[nodiscard]] bool has_fill(std::size_t j) const { return !std::isnan(model_.columns[j].fill); }

  /// Returns whether there are any to fill.
  bool count_gaps(const Table& window, const Conformed& given) {
    if (std::ranges::none_of(used_, [&](std::size_t j) { return has_fill(j); })) return false;
    const auto extents = measure_extents(context_, given.rows.view, given.positions);
    for (std::size_t j = 0; j < used_.size(); ++j) {
      counts_[j].gaps += extents[j].gaps;
      counts_[j].range.least = std::min(counts_[j].range.least, extents[j].least);
      counts_[j].range.most = std::max(counts_[j].range.most, extents[j].most);
      if (model_.columns[used_[j]].role() != Role::numeric || !extents[j].has_infinity()) continue;
      LocalTable(context_, {window, given.rows.view}).ask(RequireFinite{given.positions[j]});
    }
    return std::ranges::any_of(extents, [](const Extent& extent) { return extent.gaps > 0; });
  }

  /// Returns the rows that have a category that the model has not seen.
  std::vector<std::size_t> count_unseen(const Conformed& given) {
    std::vector<std::size_t> rows;
    for (std::size_t j = 0; j < used_.size(); ++j) {
      if (!given.first_unseen[j]) continue;
      if (counts_[j].unseen == 0) counts_[j].first_unseen = given.first_unseen[j]->second;
      for (std::size_t i = 0; i < given.rows.view.rows; ++i) {
        if (value_at(given.rows.view, i, given.positions[j]) != kUnknown) continue;
        rows.push_back(i);
        ++counts_[j].unseen;
      }
    }
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
  }

  Assessment label_by(const TableModel& model, Rows rows, Positions positions, bool has_gaps,
                      const RunOptions& run) {
    if (const Encoder encoder(model, positions, has_gaps); encoder.changes(rows.view.columns)) {
      const bool in_place = rows.writable != nullptr && encoder.width() == rows.view.columns;
      Rows encoded = in_place ? rows : Rows::allocate(rows.view.rows, encoder.width());
      encoder.run(context_, rows.view, encoded.writable);
      rows = std::move(encoded);
    }
    const Model centers{model.centers, model.metric, features_of(model)};
    if (finding_ == Finding::label) return {predict(centers, rows.view, run), {}};
    if (finding_ == Finding::label_and_distance) return assess(centers, rows.view, {}, run);
    std::vector<double> distances(rows.view.rows * model.centers.rows);
    transform(centers, rows.view, distances, run);
    return {{}, std::move(distances)};
  }

  [[nodiscard]] std::vector<std::string> notes_on_gaps() const {
    constexpr std::size_t kMostNames = 5;
    std::size_t filled = 0;
    std::vector<std::string> names;
    for (std::size_t j = 0; j < used_.size(); ++j) {
      const ModelColumn& column = model_.columns[used_[j]];
      if (counts_[j].gaps == 0 || !has_fill(used_[j]) || is_presence_flag(column)) continue;
      filled += counts_[j].gaps;
      if (names.size() < kMostNames)
        names.push_back(fmt::format("'{:.40}'", column.name));
      else
        names.back() = "others";
    }
    if (filled == 0) return {};
    return {fmt::format("filled {} with the fit's means and modes, in {}",
                        counted(filled, "missing cell"), fmt::join(names, ", "))};
  }

  Context& context_;
  const TableModel& model_;
  Finding finding_;
  std::vector<std::size_t> used_ = model_.used();
  std::vector<Counts> counts_{used_.size()};
};

TablePrediction label_whole(const TableModel& model, const Table& table, bool distances,
                            const RunOptions& run) {
  PagedPrediction found = predict_paged(model, PagedTable::of(table), distances, run);
  return {std::move(found.labels).to_vector(), std::move(found.distances).to_vector(),
          std::move(found.notes)};
}

}  // namespace

PagedPrediction predict_paged(const TableModel& model, const PagedTable& table, bool distances,
                              const RunOptions& run) {
  validate(run);
  check_model(model);
  const std::size_t rows = table.cells.size();
  if (rows == 0) throw DataError("there are no rows");
  Context context(run);
  const Memory& memory = context.memory();
  PagedPrediction all{Paged<std::int32_t>::zeros(memory, rows),
                      Paged<double>::zeros(memory, distances ? rows : 0),
                      {}};
  TableLabeler labeler(context, model, distances ? Finding::label_and_distance : Finding::label);
  // For the recoded, the encoded and the unit rows, and the results.
  const std::size_t width = model.plain ? model.centers.columns : model.used().size();
  const std::size_t scratch = (table.cells.columns() + 2 * width + 4) * sizeof(double);
  table.for_each_window(
      memory, memory.unless_room(scratch, rows), [&](const Table& window, std::size_t first) {
        const Assessment some = labeler.label(window);
        std::ranges::copy(some.labels, all.labels.pin(first, window.cells.rows).begin());
        std::ranges::copy(some.distances, all.distances.pin(first, window.cells.rows).begin());
      });
  all.notes = labeler.notes();
  return all;
}

}  // namespace data

TablePrediction predict(const TableModel& model, const Table& table, const RunOptions& run) {
  return data::label_whole(model, table, false, run);
}

TablePrediction assess(const TableModel& model, const Table& table, const RunOptions& run) {
  return data::label_whole(model, table, true, run);
}

TableDistances transform(const TableModel& model, const Table& table, const RunOptions& run) {
  validate(run);
  data::check_model(model);
  Context context(run);
  data::TableLabeler labeler(context, model, data::Finding::all_distances);
  std::vector<double> distances = labeler.label(table).distances;
  return {std::move(distances), labeler.notes()};
}

}  // namespace kentron
