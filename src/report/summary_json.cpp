#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/highest.hpp"
#include "data/model.hpp"
#include "io/model_record.hpp"
#include "kentron/explanation.hpp"
#include "report/summary.hpp"

namespace kentron::report {
namespace {

using io::Json;

/// An object of the categories whose amounts are not 0: the `limit` largest, from the largest down.
Json by_category(const std::vector<std::string>& categories, std::span<const double> amounts,
                 std::size_t limit = SIZE_MAX) {
  const auto amount = [&](std::size_t i) { return std::fmax(amounts[i], 0); };
  std::vector<std::size_t> order = data::highest(amounts.size(), limit, amount);
  std::erase_if(order, [&](std::size_t i) { return amount(i) == 0; });
  // Appending spares the search for the key, which is linear.
  Json::object_t object;
  object.reserve(order.size());
  for (const std::size_t i : order) object.emplace_back(categories[i], amounts[i]);
  return object;
}

Json center_json(const TableModel& model, std::span<const double> center) {
  Json json = Json::array();
  data::for_each_used(model, [&](const ModelColumn& column, std::size_t offset) {
    const auto own = center.subspan(offset, column.feature.center_width());
    if (column.feature.kind == Feature::Kind::number || std::isnan(own[0])) {
      json.push_back(own[0]);
    } else if (column.feature.kind == Feature::Kind::mode) {
      json.push_back(column.categories[static_cast<std::size_t>(own[0])]);
    } else {
      json.push_back(by_category(column.categories, own));
    }
  });
  return json;
}

Json group_json(const TableModel& model, const GroupProfile& group, double error) {
  constexpr std::size_t kMostCounts = 100;
  Json json{{"rows", group.rows}, {"weight", group.weight}, {"error", error}};
  if (group.columns.empty()) return json;
  Json& entries = json["columns"];
  data::for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    const ColumnProfile& found = group.columns[entries.size()];
    Json& entry = entries.emplace_back(Json{{"name", column.name}, {"missing", found.missing}});
    if (column.role() == Role::categorical) {
      entry["distinct"] = std::count_if(found.counts.begin(), found.counts.end(),
                                        [](double count) { return count > 0; });
      entry["counts"] = by_category(column.categories, found.counts, kMostCounts);
      return;
    }
    entry["mean"] = found.mean;
    if (model.metric == Metric::manhattan) entry["median"] = found.median;
    entry["deviation"] = found.deviation;
  });
  return json;
}

Json profile_json(const TableFit& fit) {
  const FitProfile& profile = *fit.profile;
  Json clusters = Json::array();
  for (std::size_t i = 0; i < profile.errors.size(); ++i) {
    clusters.push_back(group_json(fit.model, profile.groups.clusters[i], profile.errors[i]));
  }
  return {{"all", group_json(fit.model, profile.groups.all, fit.error)},
          {"clusters", std::move(clusters)}};
}

/// Only a fit with a profile is sure to know the means of its rows, and not just of its centers.
Json columns_json(const TableModel& model, const Explanation& explanation,
                  const FitProfile* profile) {
  Json json = Json::array();
  std::size_t used = 0;
  for (const ModelColumn& column : model.columns) {
    Json entry{{"name", column.name}, {"role", name_of(column.role())}};
    if (model.record) entry["missing"] = model.record->missing[json.size()];
    if (column.role() == Role::left_out) entry["reason"] = column.reason;
    if (column.role() == Role::numeric) {
      entry["mean"] = profile != nullptr         ? profile->groups.all.columns[used].mean
                      : !std::isnan(column.fill) ? column.fill
                                                 : explanation.columns[used].averages.overall[0];
    }
    if (column.role() != Role::left_out) ++used;
    json.push_back(std::move(entry));
  }
  return json;
}

Json groups_json(const Explanation& explanation) {
  Json json = Json::array();
  for (const ExplainedGroup& group : explanation.groups) {
    Json& entry = json.emplace_back(Json{{"name", group.name}});
    if (group.rows) entry.update({{"rows", *group.rows}, {"share", group.share}});
    Json& traits = entry["traits"] = Json::array();
    for (const Trait& trait : group.traits) {
      const ColumnAverages& column = explanation.columns[trait.column].averages;
      Json& own = traits.emplace_back(Json{{"column", column.name}});
      if (!column.is_number()) own["category"] = column.categories[trait.category];
      own.update(
          {{"value", trait.value}, {"overall", trait.overall}, {"contrast", trait.contrast}});
    }
  }
  return json;
}

Json described_json(const Explanation& explanation) {
  Json json = Json::array();
  for (const ExplainedColumn& described : explanation.described) {
    const ColumnAverages& column = described.averages;
    const auto average = [&](std::span<const double> values) {
      return column.is_number() ? Json(values[0]) : by_category(column.categories, values);
    };
    Json groups = Json::array();
    for (std::size_t i = 0; i < column.clusters.rows; ++i) {
      groups.push_back(average(column.clusters.row(i)));
    }
    json.push_back({{"name", column.name},
                    {"overall", average(column.overall)},
                    {"groups", std::move(groups)}});
  }
  return json;
}

void add_record(Json& json, const FitRecord& record) {
  json.update({{"rows", std::reduce(record.sizes.begin(), record.sizes.end())},
               {"iterations", record.iterations},
               {"converged", record.converged},
               {"error", record.error},
               {"sizes", record.sizes}});
  if (record.choice) json["choice"] = io::choice_to_json(*record.choice);
  if (record.truth) json["truth"] = io::agreement_to_json(*record.truth);
}

void add_classes(Json& json, const Target& target, const ClassifierTest* test) {
  json.update({{"target", target.name},
               {"classes", test != nullptr ? test->classes : target.classes},
               {"center_classes", target.of_centers}});
  if (test == nullptr) return;
  json.update(
      {{"accuracy", test->accuracy}, {"test_rows", test->rows}, {"confusion", test->confusion}});
}

Json model_json(const TableModel& model, const FitProfile* profile, const ClassifierTest* test) {
  const Explanation explanation = explain(model);
  const Matrix centers = own_centers(model);
  Json json{
      {"k", centers.rows}, {"metric", name_of(model.metric)}, {"scale", name_of(model.scaling)}};
  if (model.record) add_record(json, *model.record);
  if (model.target) add_classes(json, *model.target, test);
  Json& center_list = json["centers"];
  for (std::size_t i = 0; i < centers.rows; ++i) {
    center_list.push_back(center_json(model, centers.row(i)));
  }
  json["columns"] = columns_json(model, explanation, profile);
  json["groups"] = groups_json(explanation);
  json["described"] = described_json(explanation);
  return json;
}

std::string line_of(const Json& json) { return json.dump(-1, ' ', /*ensure_ascii=*/true) + "\n"; }

}  // namespace

std::string summary_json(const TableModel& model) {
  return line_of(model_json(model, nullptr, nullptr));
}

std::string summary_json(const TableFit& fit, const ClassifierTest* test) {
  Json json = model_json(fit.model, fit.profile ? &*fit.profile : nullptr, test);
  if (fit.profile) json["profile"] = profile_json(fit);
  json["notes"] = fit.notes;
  json["warnings"] = fit.warnings;
  return line_of(json);
}

}  // namespace kentron::report
