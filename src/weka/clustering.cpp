#include "weka/clustering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/lloyd.hpp"
#include "io/text.hpp"
#include "weka/canopy.hpp"
#include "weka/cells.hpp"
#include "weka/filling.hpp"

namespace kentron::weka {
namespace {

/// What Weka does after each move of the centers.
class Habits {
 public:
  Habits(const Engine& engine, std::size_t rows) : engine_(engine), stored_(rows, 0) {}

  /// Drops the empty clusters, and tells whether the run is over.
  bool after_move(const Pass& pass) {
    // The stored labels keep their numbers from before a drop, so closing ranks counts as a change.
    const Labels& labels = engine_.shard().labels().vector();
    const bool is_unchanged = labels == stored_;
    stored_ = labels;

    const Matrix centers = engine_.shard().centers();
    Matrix kept(0, centers.columns);
    new_numbers_.clear();
    for (std::size_t j = 0; j < centers.rows; ++j) {
      new_numbers_.push_back(kept.rows);
      if (pass.sizes[j] > 0) kept.append(pass.weights[j] > 0 ? centers.row(j) : weightless_center_);
    }
    if (std::ranges::count(pass.weights, 0.0) > 0) engine_.shard().place(kept.view());
    return is_unchanged;
  }

  /// The last labels, in the numbers of the clusters that are left.
  [[nodiscard]] Labels members() const {
    Labels members = stored_;
    for (std::int32_t& label : members) label = new_numbers_[label];
    return members;
  }

 private:
  /// With no weight there is no mean, and all labels tie for the mode.
  [[nodiscard]] std::vector<double> find_weightless_center() const {
    std::vector<double> center;
    for (const Feature& feature : engine_.distance().features) {
      center.push_back(feature.categories > 0 ? 0 : data::kGap);
    }
    return center;
  }

  const Engine& engine_;
  const std::vector<double> weightless_center_ = find_weightless_center();
  Labels stored_;
  Labels new_numbers_;
};

TableModel model_without_centers(const Table& table, const Distance& distance,
                                 const std::vector<double>& fills, const Flags& flags) {
  TableModel model{.columns = {},
                   .named = table.named,
                   .metric = distance.metric,
                   .scaling = flags.distance.unscaled ? Scaling::none : Scaling::range};
  for (const Column& column : table.columns) {
    model.columns.push_back(
        {column.name, column.type == Column::Type::date ? "dates" : "excluded by -R"});
  }
  for (std::size_t at = 0; at < distance.columns.size(); ++at) {
    const std::size_t j = distance.columns[at];
    model.columns[j] = {.name = table.columns[j].name,
                        .feature = distance.features[at],
                        .categories = table.columns[j].values,
                        .fill = flags.keep_missing ? data::kGap : fills[j]};
  }
  return model;
}

void add_notes(Clustering& result, const Flags& flags) {
  std::vector<std::string>& notes = result.notes;
  if (flags.start == Start::farthest && flags.steers_start) {
    notes.emplace_back("as in Weka, the starts of -init 3 do not depend on -S, -M or -A");
  }
  if (const std::size_t k = result.model.centers.rows; k < static_cast<std::size_t>(flags.k)) {
    notes.push_back(fmt::format("{} of the {} clusters stayed empty or became so, and are dropped",
                                flags.k - k, flags.k));
  }
  if (result.labels != result.members) {
    notes.emplace_back("-I ended the run, so the centroids' sizes are from before the last labels");
  }
}

}  // namespace

Clustering cluster(const Table& table, const Flags& flags) {
  const std::vector<double> fills = fill_values(table);
  Clustering result{flags.keep_missing ? table : filled(table, fills), Starts(fills.size())};
  const MatrixView& cells = result.table.cells;
  // Canopies and rows together can give more starts than there are rows.
  const std::size_t k = std::min<std::size_t>(flags.k, 2 * cells.rows);
  const RunOptions run{.threads = flags.threads};
  Context context(run);
  const Distance distance = Distance::over(context, result.table, flags.distance);
  Engine engine(context, cells, table.weights, distance, k);

  const JavaRandom random(flags.seed);
  const auto without_gaps = [&] {
    return flags.keep_missing ? filled(table, fills) : result.table;
  };
  switch (flags.start) {
    case Start::random:
      add_random_rows(result.starts, cells, data::all_positions(cells.rows), k, random);
      break;
    case Start::plus_plus:
      result.starts = plus_plus_starts(cells, engine, k, random);
      break;
    case Start::canopy:
      result.starts = canopy_starts(context, without_gaps(), k, flags.canopy, random);
      break;
    case Start::farthest:
      result.starts = farthest_starts(context, without_gaps(), k);
      break;
  }

  MatrixView starts = result.starts.centers().view();
  // Filled starts have a number where there is no range to scale it by. In Weka all distances are
  // then NaN, and every row stays in cluster 0.
  if (const auto j = distance.without_range; j && !std::isnan(row_of(starts, 0)[*j])) {
    starts.rows = 1;
    result.notes.push_back(fmt::format(
        "as in Weka, the empty column '{}' leaves one cluster under -M with -init 2 or 3; "
        "leave it out with -R",
        io::excerpt(table.columns[*j].name)));
  }
  engine.place(starts);
  Habits habits(engine, cells.rows);
  const Rules rules{.max_iter = flags.max_iter, .refill = false, .finished = [&](const Pass& pass) {
                      return habits.after_move(pass);
                    }};
  result.iterations = lloyd(context, engine.shard(), engine.space(), rules).iterations;
  result.error = engine.space().error(engine.shard().error().value());
  result.model = model_without_centers(table, distance, fills, flags);
  result.model.centers = engine.shard().centers();
  result.labels = engine.shard().labels().vector();
  result.members = habits.members();
  add_notes(result, flags);
  return result;
}

}  // namespace kentron::weka
