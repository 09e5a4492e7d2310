#include "kentron/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include "data/highest.hpp"
#include "data/model.hpp"
#include "data/texts.hpp"
#include "uses/groups.hpp"
#include "uses/traits.hpp"

namespace kentron {
namespace {

/// The weighted mean of each group's rows of `values`, which passes over NaN.
Matrix merged(const Matrix& values, std::span<const double> weights, const Labels& groups,
              std::size_t count) {
  Matrix means(count, values.columns);
  Matrix totals(count, values.columns);
  for (std::size_t i = 0; i < values.rows; ++i) {
    for (std::size_t j = 0; j < values.columns && weights[i] > 0; ++j) {
      if (std::isnan(values.row(i)[j])) continue;
      double& mean = means.row(groups[i])[j];
      const double part = weights[i] / (totals.row(groups[i])[j] += weights[i]);
      mean += part * values.row(i)[j] - part * mean;
    }
  }
  for (std::size_t at = 0; at < means.values.size(); ++at) {
    if (totals.values[at] == 0) means.values[at] = data::kGap;
  }
  return means;
}

using uses::Pattern;
using uses::pattern_of;
using Patterns = std::set<Pattern>;

/// Of two categories in sorted order: the one that says yes, or else the rarer.
std::size_t outcome_of(const ColumnAverages& pair) {
  const std::string last = data::lower_case(pair.categories[1]);
  const bool says_yes = last == "yes" || last == "true";
  return says_yes || pair.overall[1] <= pair.overall[0] ? 1 : 0;
}

class Explainer {
 public:
  explicit Explainer(const TableModel& model)
      : model_(model),
        centers_(own_centers(model)),
        weights_(model.record ? model.record->weights : std::vector(centers_.rows, 1.0)),
        total_weight_(std::accumulate(weights_.begin(), weights_.end(), 0.0)),
        group_of_(uses::groups_of_centers(model)) {}

  Explanation run() && {
    add_groups();
    add_columns();
    const std::vector<ExplainedColumn>& columns = result_.columns;
    result_.ranking = data::highest(columns.size(), columns.size(),
                                    [&](std::size_t j) { return columns[j].importance; });
    for (std::size_t group = 0; group < result_.groups.size(); ++group)
      uses::add_traits(result_, group);
    return std::move(result_);
  }

 private:
  void add_groups() {
    for (std::size_t i = 0; i < uses::count_groups(model_); ++i) {
      result_.groups.push_back({model_.target ? model_.target->classes[i] : std::to_string(i)});
      if (model_.record) result_.groups.back().rows = 0;
    }
    for (std::size_t i = 0; i < centers_.rows; ++i) {
      ExplainedGroup& group = result_.groups[group_of_[i]];
      ++group.centers;
      if (weights_[i] > 0) group.share += weights_[i] / total_weight_;
      if (model_.record) *group.rows += model_.record->sizes[i];
    }
  }

  void add_columns() {
    std::unordered_map<std::string_view, const ColumnAverages*> recorded;
    if (model_.record) {
      for (const ColumnAverages& column : model_.record->averages) recorded[column.name] = &column;
    }
    std::unordered_map<std::string_view, std::size_t> left_out;
    for (std::size_t j = 0, offset = 0; j < model_.columns.size(); ++j) {
      const ModelColumn& column = model_.columns[j];
      if (column.role() == Role::left_out) {
        left_out[column.name] = j;
        continue;
      }
      const auto found = recorded.find(column.name);
      result_.columns.push_back(by_groups(j, found != recorded.end()
                                                 ? ExplainedColumn{*found->second}
                                                 : from_centers(column, offset)));
      offset += column.feature.center_width();
      weigh(result_.columns.back(), told_);
    }
    if (!model_.record) return;
    for (const ColumnAverages& column : model_.record->averages) {
      if (!left_out.contains(column.name)) continue;
      Patterns none;
      weigh(result_.described.emplace_back(by_groups(left_out[column.name], {column})), none);
    }
  }

  /// Turns a row for each center into one for each group. `j` is its position in the model.
  [[nodiscard]] ExplainedColumn by_groups(std::size_t j, ExplainedColumn column) const {
    ColumnAverages& averages = column.averages;
    if (averages.is_number()) column.deviation = deviation_of(j, averages);
    averages.clusters = merged(averages.clusters, weights_, group_of_, result_.groups.size());
    return column;
  }

  [[nodiscard]] ExplainedColumn from_centers(const ModelColumn& column, std::size_t offset) const {
    const bool is_mode = column.feature.kind == Feature::Kind::mode;
    Matrix values(centers_.rows, std::max<std::size_t>(column.categories.size(), 1));
    for (std::size_t i = 0; i < centers_.rows; ++i) {
      const auto own = centers_.row(i).subspan(offset, column.feature.center_width());
      if (!is_mode) {
        std::ranges::copy(own, values.row(i).begin());
      } else if (!std::isnan(own[0])) {
        values.row(i)[static_cast<std::size_t>(own[0])] = 1;
      }
    }
    std::vector<double> overall = merged(values, weights_, Labels(values.rows), 1).values;
    return {.averages = {column.name, column.categories, column.is_date, std::move(values),
                         std::move(overall)},
            .modes_only = is_mode};
  }

  /// Where none was measured: the spread of the centers, and an even part of the error.
  [[nodiscard]] double deviation_of(std::size_t j, const ColumnAverages& averages) const {
    const std::optional<FitRecord>& record = model_.record;
    if (record && !std::isnan(record->deviations[j])) return record->deviations[j];
    double deviation = 0;
    if (record && model_.metric != Metric::manhattan) {
      const double squares = record->error * (model_.metric == Metric::cosine ? 2 : 1);
      deviation = std::sqrt(squares / total_weight_ / centers_.columns);
    }
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double part = (averages.clusters.values[i] - averages.overall[0]) *
                          std::sqrt(weights_[i] / total_weight_);
      if (!std::isnan(part)) deviation = std::hypot(deviation, part);
    }
    return deviation;
  }

  /// Passes over the categories that repeat a pattern in `told`, and adds the one that it takes.
  void weigh(ExplainedColumn& column, Patterns& told) const {
    const std::vector<double>& overall = column.averages.overall;
    const bool may_repeat = uses::has_patterns(result_, column);
    const bool is_pair = overall.size() == 2;
    if (is_pair) column.telling_category = outcome_of(column.averages);
    for (std::size_t category = 0; category < overall.size(); ++category) {
      if (is_pair && category != column.telling_category) continue;
      double importance = 0;
      for (std::size_t group = 0; group < result_.groups.size(); ++group) {
        const double contrast = column.contrast(group, category);
        importance += result_.groups[group].share * contrast * contrast;
      }
      if (!(importance > column.importance)) continue;
      if (may_repeat && told.contains(pattern_of(column, category))) continue;
      column.importance = importance;
      column.telling_category = category;
    }
    if (may_repeat) told.insert(pattern_of(column, column.telling_category));
  }

  const TableModel& model_;
  Matrix centers_;
  std::vector<double> weights_;
  double total_weight_;
  Labels group_of_;
  Patterns told_;
  Explanation result_;
};

}  // namespace

double ExplainedColumn::contrast(std::size_t group, std::size_t category) const {
  // Without this floor, a category of a few rows would outweigh all else.
  constexpr double kLeastVariance = 0.09;
  const double overall = averages.overall[category];
  // Modes differ by all or nothing, which would pass for two deviations or more.
  const double variance = modes_only ? 1 : std::max(overall * (1 - overall), kLeastVariance);
  const double unit = averages.is_number() ? deviation : std::sqrt(variance);
  const double contrast = (averages.clusters.row(group)[category] - overall) / unit;
  return std::isfinite(contrast) ? contrast : 0;
}

Explanation explain(const TableModel& model) { return Explainer(model).run(); }

}  // namespace kentron
