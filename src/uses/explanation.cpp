#include "kentron/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "data/highest.hpp"
#include "data/model.hpp"
#include "uses/groups.hpp"

namespace kentron {
namespace {

constexpr std::size_t kMostTraits = 4;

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
    for (std::size_t group = 0; group < result_.groups.size(); ++group) add_traits(group);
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
    for (std::size_t j = 0, offset = 0; j < model_.columns.size(); ++j) {
      const ModelColumn& column = model_.columns[j];
      const bool is_used = column.role() != Role::left_out;
      const auto found = recorded.find(column.name);
      if (!is_used && found == recorded.end()) continue;
      ExplainedColumn explained =
          found != recorded.end() ? ExplainedColumn{*found->second} : from_centers(column, offset);
      Matrix& values = explained.averages.clusters;
      if (explained.averages.is_number()) explained.deviation = deviation_of(j, explained.averages);
      values = merged(values, weights_, group_of_, result_.groups.size());
      weigh(explained);
      (is_used ? result_.columns : result_.described).push_back(std::move(explained));
      if (is_used) offset += column.feature.center_width();
    }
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

  void weigh(ExplainedColumn& column) const {
    const std::vector<double>& overall = column.averages.overall;
    for (std::size_t category = 0; category < overall.size(); ++category) {
      double importance = 0;
      for (std::size_t group = 0; group < result_.groups.size(); ++group) {
        const double contrast = column.contrast(group, category);
        importance += result_.groups[group].share * contrast * contrast;
      }
      if (!(importance > column.importance)) continue;
      column.importance = importance;
      column.telling_category = category;
    }
    if (overall.size() == 2) column.telling_category = overall[1] <= overall[0] ? 1 : 0;
  }

  static Trait trait_of(const ExplainedColumn& column, std::size_t index, std::size_t group,
                        std::size_t category) {
    return {index, category, column.averages.clusters.row(group)[category],
            column.averages.overall[category], column.contrast(group, category)};
  }

  /// The category that the group has most in excess; if all are even, its commonest.
  static std::size_t leading_category(const ExplainedColumn& column, std::size_t group) {
    const auto merit = [&](std::size_t category) {
      return std::pair(column.contrast(group, category), column.averages.overall[category]);
    };
    std::size_t best = 0;
    for (std::size_t category = 1; category < column.averages.overall.size(); ++category) {
      if (merit(category) > merit(best)) best = category;
    }
    return best;
  }

  /// Whether two traits are categories with the same shares in every group, as when several columns
  /// say "no internet service".
  [[nodiscard]] bool are_alike(const Trait& a, const Trait& b) const {
    const ColumnAverages& first = result_.columns[a.column].averages;
    const ColumnAverages& second = result_.columns[b.column].averages;
    if (first.is_number() || second.is_number() || !model_.record) return false;
    for (std::size_t group = 0; group < first.clusters.rows; ++group) {
      const double gap =
          first.clusters.row(group)[a.category] - second.clusters.row(group)[b.category];
      if (std::abs(gap) > 1e-9) return false;
    }
    return true;
  }

  void add_traits(std::size_t index) {
    ExplainedGroup& group = result_.groups[index];
    std::vector<Trait> all;
    for (std::size_t j = 0; j < result_.columns.size(); ++j) {
      const ExplainedColumn& column = result_.columns[j];
      const Trait trait = trait_of(column, j, index, leading_category(column, index));
      if (!std::isnan(trait.value)) all.push_back(trait);
    }
    constexpr std::size_t kCandidates = 8 * kMostTraits;
    const auto strength = [&](std::size_t i) { return std::abs(all[i].contrast); };
    for (const std::size_t i : data::highest(all.size(), kCandidates, strength)) {
      // A lone group differs in nothing, so its traits are just what it is like.
      const bool is_alone = result_.groups.size() == 1;
      if (strength(i) < Explanation::kNotable && !is_alone && !group.traits.empty()) break;
      const auto twin = std::ranges::find_if(
          group.traits, [&](const Trait& taken) { return !is_alone && are_alike(taken, all[i]); });
      if (twin != group.traits.end()) {
        ++twin->alike;
      } else if (group.traits.size() < kMostTraits) {
        group.traits.push_back(all[i]);
      }
    }
    for (std::size_t j = 0; j < result_.described.size(); ++j) {
      const ExplainedColumn& column = result_.described[j];
      // An outcome such as yes or no is best compared by the same category in every group.
      const bool is_pair = column.averages.categories.size() == 2;
      const Trait trait = trait_of(
          column, j, index, is_pair ? column.telling_category : leading_category(column, index));
      if (!std::isnan(trait.value)) group.described.push_back(trait);
    }
  }

  const TableModel& model_;
  Matrix centers_;
  std::vector<double> weights_;
  double total_weight_;
  Labels group_of_;
  Explanation result_;
};

}  // namespace

double ExplainedColumn::contrast(std::size_t group, std::size_t category) const {
  // Without this floor, a category of a few rows would outweigh all else.
  constexpr double kLeastVariance = 0.09;
  const double overall = averages.overall[category];
  const double unit = averages.is_number()
                          ? deviation
                          : std::sqrt(std::max(overall * (1 - overall), kLeastVariance));
  const double contrast = (averages.clusters.row(group)[category] - overall) / unit;
  return std::isfinite(contrast) ? contrast : 0;
}

Explanation explain(const TableModel& model) { return Explainer(model).run(); }

}  // namespace kentron
