#include "data/table_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "data/asides.hpp"
#include "data/centers.hpp"
#include "data/encoding.hpp"
#include "data/model.hpp"
#include "data/profile.hpp"
#include "data/record.hpp"
#include "data/roles.hpp"
#include "data/sums.hpp"
#include "data/warnings.hpp"

namespace kentron {
namespace data {
namespace {

void set_scaling(ModelColumn& column, const Extent& extent, const Moments& moments,
                 Scaling scaling) {
  Feature& feature = column.feature;
  if (scaling != Scaling::none && !extent.is_flag) {
    const double range = extent.most - extent.least;
    if (!std::isfinite(range)) {
      throw DataError(fmt::format("column '{}' cannot be scaled: it spans more than float64 does",
                                  column.name));
    }
    const double spread = scaling == Scaling::standard ? moments.deviation : range;
    feature.offset = scaling == Scaling::standard ? moments.mean : extent.least;
    feature.scale = spread > 0 ? spread : 1;
  }
  feature.low = scaled(feature, extent.least);
  feature.high = scaled(feature, extent.most);
}

/// Sets the scaling and the fill of each used column, and records its deviation.
void measure_columns(Context& context, TableModel& model, const Survey& survey, bool fills) {
  const Group group(survey.rows.view, survey.weights);
  std::vector<std::size_t> numeric;
  std::vector<Extent> extents;
  std::vector<std::size_t> categorical;
  std::vector<std::size_t> sizes;
  for (const std::size_t j : model.used()) {
    const ModelColumn& column = model.columns[j];
    if (column.role() == Role::numeric) {
      numeric.push_back(j);
      extents.push_back(survey.extents[j]);
    } else if (fills && std::isnan(column.fill)) {
      categorical.push_back(j);
      sizes.push_back(column.categories.size());
    }
  }
  const std::vector<Moments> moments = measure_moments(context, group, numeric, extents);
  for (std::size_t i = 0; i < numeric.size(); ++i) {
    set_scaling(model.columns[numeric[i]], extents[i], moments[i], model.scaling);
    model.record->deviations[numeric[i]] = moments[i].deviation;
    if (fills) model.columns[numeric[i]].fill = moments[i].mean;
  }
  const auto weights = weigh_values(context, group, categorical, sizes);
  for (std::size_t i = 0; i < categorical.size(); ++i) {
    const auto mode = std::max_element(weights[i].begin(), weights[i].end()) - weights[i].begin();
    model.columns[categorical[i]].fill = static_cast<double>(mode);
  }
}

/// Plain numbers have the fastest kernels, but one-hot columns must not swell the rows much.
bool can_be_plain(const TableModel& model, const TableOptions& options) {
  constexpr std::size_t kSpareColumns = 8;
  const std::vector<std::size_t> used = model.used();
  const auto fewer_categories = [&](std::size_t a, std::size_t b) {
    return model.columns[a].categories.size() < model.columns[b].categories.size();
  };
  const ModelColumn& widest =
      model.columns[*std::max_element(used.begin(), used.end(), fewer_categories)];
  const bool only_numbers = widest.role() == Role::numeric;
  if (options.missing == Missing::keep) return false;
  // A median that is taken in the column's own units is exactly one of its values.
  if (model.metric == Metric::manhattan) return only_numbers && model.scaling == Scaling::none;
  if (only_numbers || (options.categories == Categories::shares &&
                       center_width(model) <= 2 * used.size() + kSpareColumns)) {
    return true;
  }
  if (model.metric != Metric::cosine) return false;
  throw DataError(fmt::format(
      "the cosine takes only numbers and the shares of a few categories, but column '{}' has {} "
      "categories; leave it out with --ignore, or use another metric",
      widest.name, widest.categories.size()));
}

TableModel plan_model(Context& context, const Table& table, const Survey& survey,
                      const TableOptions& options) {
  const bool units_matter = !table.vectors && options.fit.metric != Metric::cosine;
  TableModel model{
      .columns = survey.columns,
      .named = table.named,
      .metric = options.fit.metric,
      .scaling = options.scaling.value_or(units_matter ? Scaling::standard : Scaling::none),
      .na = options.na,
      .record = FitRecord{.sizes = {},
                          .missing = std::vector<std::size_t>(survey.columns.size()),
                          .deviations = std::vector(survey.columns.size(), kGap)}};
  for (std::size_t j = 0; j < survey.extents.size(); ++j) {
    model.record->missing[j] = survey.extents[j].gaps;
  }
  for (ModelColumn& column : model.columns) {
    if (column.role() == Role::categorical && options.categories == Categories::mode) {
      column.feature.kind = Feature::Kind::mode;
    }
  }
  model.plain = can_be_plain(model, options);
  if (!survey.extents.empty())
    measure_columns(context, model, survey, options.missing != Missing::keep);
  return model;
}

std::optional<Matrix> starting_centers(Context& context, const TableModel& model,
                                       const TableOptions& options) {
  if (options.fit.start) return to_model_units(model, widened(*options.fit.start));
  if (options.start == nullptr) return std::nullopt;
  try {
    return to_model_units(model, centers_in(context, model, *options.start));
  } catch (const DataError& error) {
    // A CellError would be taken for one in the data.
    throw DataError(fmt::format("in the starting centers, {}", error.what()));
  }
}

std::vector<double> cluster_errors(const Fit& fit, const MatrixView& rows,
                                   std::span<const double> weights, const RunOptions& run) {
  const std::vector<double> distances = assess(fit.model, rows, weights, run).distances;
  const double shrink = shrinking_factor(fit.error);
  Sums sums(fit.sizes.size(), rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const double cost = distances[i] * (fit.model.metric == Metric::euclidean ? distances[i] : 1);
    sums.add(fit.labels[i], cost * (weights.empty() ? 1 : weights[i]) * shrink);
  }
  std::vector<double> errors(fit.sizes.size());
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = sums.total(i).high / shrink;
  return errors;
}

Profile profile_used(Context& context, const TableModel& model, const Survey& survey,
                     const Fit& fit) {
  constexpr std::size_t kMostPairs = 100'000;
  std::vector<Field> fields;
  for (const std::size_t j : model.used()) fields.push_back(Field::of(model.columns[j], j));
  return profile_fields(context, survey.rows.view, survey.weights, fields,
                        {fit.sizes.size(), fit.labels, model.metric == Metric::manhattan},
                        kMostPairs);
}

}  // namespace

TableFit fit_table(const Table& table, const TableOptions& options, const RunOptions& run,
                   const FindCenters& find_centers) {
  validate(options);
  validate(run);
  Context context(run);
  Survey surveyed = survey(context, table, with_asides_used(options));
  set_aside(surveyed, Header::of(table), options);
  TableFit result{plan_model(context, table, surveyed, options)};
  TableModel& model = result.model;
  result.notes = surveyed.notes;
  result.warnings = find_slips(surveyed);
  result.missing = model.record->missing;
  const Recorder recorder(context, model, surveyed, table.vectors);

  const std::optional<Matrix> start = starting_centers(context, model, options);
  FitOptions search = options.fit;
  search.features = features_of(model);
  search.weights = surveyed.weights;
  search.largest_first = !start;
  if (start) search.start = start->view();
  if (options.profile) surveyed.rows.writable = nullptr;
  const bool has_gaps = std::any_of(result.missing.begin(), result.missing.end(),
                                    [](std::size_t gaps) { return gaps > 0; });
  const Rows rows = encode(context, model, surveyed.rows, model.used(), has_gaps);
  if (!options.profile) surveyed.rows = {};

  Fit found = find_centers(rows.view, search, recorder.classes());
  if (options.profile) {
    result.profile = {profile_used(context, model, surveyed, found),
                      cluster_errors(found, rows.view, search.weights, run)};
  }
  recorder.complete(*model.record, found, search.weights);
  model.centers = std::move(found.model.centers);
  result.labels = std::move(found.labels);
  result.sizes = std::move(found.sizes);
  result.error = found.error;
  result.iterations = found.iterations;
  result.converged = found.converged;
  result.choice = std::move(found.choice);
  result.warnings.insert(result.warnings.end(), found.warnings.begin(), found.warnings.end());
  return result;
}

}  // namespace data

TableFit fit(const Table& table, const TableOptions& options, const RunOptions& run) {
  return data::fit_table(table, options, run,
                         [&](const MatrixView& rows, const FitOptions& search,
                             const data::Classes&) { return fit(rows, search, run); });
}

}  // namespace kentron
