#include "data/record.hpp"

#include <cmath>
#include <numeric>

#include "data/agreement.hpp"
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

void add_averages(FitRecord& record, TableShard& table, const std::vector<Aside>& averaged) {
  std::vector<Field> fields;
  fields.reserve(averaged.size());
  for (const Aside& aside : averaged) fields.push_back(Field::of(aside.column, aside.position));
  const Profile profile = profile_fields(table, fields, {record.sizes.size()});
  for (std::size_t j = 0; j < averaged.size(); ++j) {
    record.averages.push_back(averages_of(profile, j, averaged[j].column));
    double& deviation = record.deviations[averaged[j].position];
    if (std::isnan(deviation)) deviation = profile.all.columns[j].deviation;
  }
}

}  // namespace

std::vector<Aside> averaged_columns(const TableModel& model, const Survey& survey, bool vectors) {
  std::vector<Aside> averaged = survey.described;
  for (const std::size_t j : model.used()) {
    if (!vectors && !centers_are_averages(model, j)) averaged.push_back({j, model.columns[j]});
  }
  return averaged;
}

void complete_record(FitRecord& record, TableShard& table, const Fit& fit,
                     const std::vector<Aside>& averaged, const std::optional<Aside>& classes) {
  const std::size_t k = fit.sizes.size();
  record.sizes = fit.sizes;
  record.error = fit.error;
  record.iterations = fit.iterations;
  record.converged = fit.converged;
  record.choice = fit.choice;
  record.weights = fit.weights;
  if (!averaged.empty()) add_averages(record, table, averaged);
  if (classes) {
    record.truth =
        measure_agreement(classes->column, table.ask(CountClasses{classes->position}), k);
  }
}

}  // namespace kentron::data
