#include "data/table_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "data/asides.hpp"
#include "data/centers.hpp"
#include "data/encoding.hpp"
#include "data/local_table.hpp"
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
void measure_columns(TableShard& table, TableModel& model, const Survey& survey, bool fills) {
  const Statistics statistics(table);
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
  const std::vector<Moments> moments = statistics.moments(numeric, extents);
  for (std::size_t i = 0; i < numeric.size(); ++i) {
    set_scaling(model.columns[numeric[i]], extents[i], moments[i], model.scaling);
    model.record->deviations[numeric[i]] = moments[i].deviation;
    if (fills) model.columns[numeric[i]].fill = moments[i].mean;
  }
  const auto weights = statistics.value_weights(categorical, sizes);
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

TableModel plan_model(TableShard& table, const Survey& survey, const TableOptions& options) {
  const bool units_matter = !table.head().vectors && options.fit.metric != Metric::cosine;
  TableModel model{
      .columns = survey.columns,
      .named = table.head().named,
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
    measure_columns(table, model, survey, options.missing != Missing::keep);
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

std::vector<double> cluster_errors(TableShard& table, const Fit& fit) {
  const double shrink = shrinking_factor(fit.error);
  const Sums sums = table.ask(SumErrors{fit.model, shrink, table.rows()});
  std::vector<double> errors(fit.sizes.size());
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = sums.total(i).high / shrink;
  return errors;
}

Profile profile_used(TableShard& table, const TableModel& model, std::size_t clusters) {
  constexpr std::size_t kMostPairs = 100'000;
  std::vector<Field> fields;
  for (const std::size_t j : model.used()) fields.push_back(Field::of(model.columns[j], j));
  return profile_fields(table, fields,
                        {.clusters = clusters, .medians = model.metric == Metric::manhattan},
                        kMostPairs);
}

}  // namespace

TableFit fit_table(Context& context, TableShard& table, const TableOptions& options,
                   const FindCenters& find_centers) {
  validate(options);
  validate(context.options());
  Survey surveyed = survey(table, with_asides_used(options));
  set_aside(surveyed, Header::of(table.head()), options);
  TableFit result{plan_model(table, surveyed, options)};
  TableModel& model = result.model;
  result.notes = surveyed.notes;
  result.warnings = find_slips(table, surveyed);
  result.missing = model.record->missing;
  const std::vector<Aside> averaged = averaged_columns(model, surveyed, table.head().vectors);

  const std::optional<Matrix> start = starting_centers(context, model, options);
  FitOptions search = options.fit;
  search.features = features_of(model);
  search.largest_first = !start;
  if (start) search.start = start->view();
  const bool has_gaps = std::any_of(result.missing.begin(), result.missing.end(),
                                    [](std::size_t gaps) { return gaps > 0; });
  const bool keeps_cells = options.profile || !averaged.empty() || surveyed.classes;
  table.order(Encode{model.columns, model.plain, has_gaps, keeps_cells});

  Fit found;
  try {
    found = find_centers ? find_centers(search, surveyed.classes) : table.fit(search);
  } catch (const CellError& error) {
    throw in_table_terms(error, model, table.head(), model.used());
  }
  if (options.profile) {
    result.profile = {profile_used(table, model, found.sizes.size()), cluster_errors(table, found)};
  }
  complete_record(*model.record, table, found, averaged, surveyed.classes);
  model.centers = std::move(found.model.centers);
  result.sizes = std::move(found.sizes);
  result.error = found.error;
  result.iterations = found.iterations;
  result.converged = found.converged;
  result.choice = std::move(found.choice);
  result.warnings.insert(result.warnings.end(), found.warnings.begin(), found.warnings.end());
  return result;
}

PagedFit fit_paged(const PagedTable& table, const TableOptions& options, const RunOptions& run) {
  Context context(run);
  LocalTable local(context, table, options.fit.weights);
  TableFit result = fit_table(context, local, options);
  return {std::move(result), std::move(local.part.labels)};
}

}  // namespace data

TableFit fit(const Table& table, const TableOptions& options, const RunOptions& run) {
  auto [result, labels] = data::fit_paged(data::PagedTable::of(table), options, run);
  result.labels = std::move(labels).to_vector();
  return std::move(result);
}

}  // namespace kentron
