#include "data/record.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "data/highest.hpp"
#include "data/model.hpp"
#include "data/profile.hpp"

namespace kentron::data {
namespace {

constexpr std::size_t kMostCategories = 50;

bool centers_are_averages(const TableModel& model, std::size_t j) {
  const ModelColumn& column = model.columns[j];
  return model.metric == Metric::euclidean && column.feature.kind != Feature::Kind::mode &&
         (model.record->missing[j] == 0 || is_presence_flag(column));
}

Classes classes_in(const Survey& survey) {
  if (!survey.classes) return {};
  const auto& [position, column] = *survey.classes;
  Classes classes{column.name, column.categories, Labels(survey.rows.view.rows)};
  if (is_presence_flag(column)) {
    throw DataError(
        fmt::format("column '{:.40}' has only the class '{:.40}' and blanks; if the blanks are a "
                    "class, give it a name",
                    column.name, column.categories.front()));
  }
  for (std::size_t i = 0; i < classes.of_rows.size(); ++i) {
    const double cell = value_at(survey.rows.view, i, position);
    classes.of_rows[i] = std::isnan(cell) ? -1 : static_cast<std::int32_t>(cell);
  }
  return classes;
}

/// The mean, or the share of every category.
std::vector<double> averages_in(const ColumnProfile& profile, const ModelColumn& column) {
  if (column.role() == Role::numeric) return {profile.mean};
  std::vector<double> shares = profile.counts;
  if (is_presence_flag(column)) shares.back() += profile.missing;
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = total > 0 ? share / total : kGap;
  return shares;
}

ColumnAverages averages_of(const Profile& profile, std::size_t field, const ModelColumn& column) {
  const std::vector<double> overall = averages_in(profile.all.columns[field], column);
  const std::vector<std::size_t> kept = highest_in_order(
      overall.size(), kMostCategories, [&](std::size_t i) { return std::fmax(overall[i], 0); });
  ColumnAverages averages{column.name, {}, column.is_date, Matrix(0, kept.size())};
  for (const std::size_t i : kept) {
    if (column.role() == Role::categorical) averages.categories.push_back(column.categories[i]);
    averages.overall.push_back(overall[i]);
  }
  for (const GroupProfile& cluster : profile.clusters) {
    const std::vector<double> own = averages_in(cluster.columns[field], column);
    for (const std::size_t i : kept) averages.clusters.values.push_back(own[i]);
    ++averages.clusters.rows;
  }
  return averages;
}

}  // namespace

Recorder::Recorder(Context& context, const TableModel& model, const Survey& survey, bool vectors)
    : context_(context), averaged_(survey.described), classes_(classes_in(survey)) {
  for (const std::size_t j : model.used()) {
    if (!vectors && !centers_are_averages(model, j)) averaged_.push_back({j, model.columns[j]});
  }
  if (averaged_.empty()) return;
  const MatrixView& rows = survey.rows.view;
  cells_ = Rows::allocate(rows.rows, averaged_.size());
  context.parallel(rows.rows, 16 * averaged_.size(), [&](const Share& share) {
    double* out = cells_.writable + share.first * averaged_.size();
    for (std::size_t i = share.first; i < share.end(); ++i) {
      for (const Aside& aside : averaged_) *out++ = value_at(rows, i, aside.position);
    }
  });
}

void Recorder::complete(FitRecord& record, const Fit& fit, std::span<const double> weights) const {
  record.sizes = fit.sizes;
  record.error = fit.error;
  record.iterations = fit.iterations;
  record.converged = fit.converged;
  record.choice = fit.choice;
  record.weights.assign(fit.sizes.size(), 0);
  if (weights.empty()) record.weights.assign(fit.sizes.begin(), fit.sizes.end());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (fit.labels[i] >= 0) record.weights[fit.labels[i]] += weights[i];
  }
  if (!averaged_.empty()) add_averages(record, fit, weights);
  if (!classes_.of_rows.empty()) {
    record.truth = measure_agreement(classes_, fit.labels, fit.sizes.size());
  }
}

void Recorder::add_averages(FitRecord& record, const Fit& fit,
                            std::span<const double> weights) const {
  std::vector<Field> fields;
  for (const Aside& aside : averaged_) fields.push_back(Field::of(aside.column, fields.size()));
  const Profile profile =
      profile_fields(context_, cells_.view, weights, fields, {fit.sizes.size(), fit.labels});
  for (std::size_t j = 0; j < averaged_.size(); ++j) {
    record.averages.push_back(averages_of(profile, j, averaged_[j].column));
    double& deviation = record.deviations[averaged_[j].position];
    if (std::isnan(deviation)) deviation = profile.all.columns[j].deviation;
  }
}

}  // namespace kentron::data
