#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "data/model.hpp"
#include "data/statistics.hpp"
#include "report/summary.hpp"

namespace kentron::report {
namespace {

using Json = nlohmann::ordered_json;

/// An object of the categories whose amounts are not 0: the `limit` largest, from the largest down.
Json by_category(const ModelColumn& column, std::span<const double> amounts, std::size_t limit) {
  std::vector<std::size_t> order = data::all_positions(amounts.size());
  std::erase_if(order, [&](std::size_t i) { return amounts[i] == 0; });
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return amounts[a] > amounts[b]; });
  order.resize(std::min(order.size(), limit));
  // Appending spares the search for the key, which is linear.
  Json::object_t object;
  object.reserve(order.size());
  for (const std::size_t i : order) object.emplace_back(column.categories[i], amounts[i]);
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
      json.push_back(by_category(column, own, own.size()));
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
      entry["counts"] = by_category(column, found.counts, kMostCounts);
      return;
    }
    entry["mean"] = found.mean;
    if (model.metric == Metric::manhattan) entry["median"] = found.median;
    entry["deviation"] = found.deviation;
  });
  return json;
}

Json columns_json(const TableFit& fit) {
  Json json = Json::array();
  auto profile = fit.profile->groups.all.columns.begin();
  for (const ModelColumn& column : fit.model.columns) {
    Json entry{{"name", column.name},
               {"role", name_of(column.role())},
               {"missing", fit.missing[json.size()]}};
    if (column.role() == Role::left_out) entry["reason"] = column.reason;
    if (column.role() == Role::numeric) entry["mean"] = profile->mean;
    if (column.role() != Role::left_out) ++profile;
    json.push_back(std::move(entry));
  }
  return json;
}

}  // namespace

std::string summary_json(const TableFit& fit) {
  const TableModel& model = fit.model;
  const Matrix centers = own_centers(model);
  const FitProfile& profile = fit.profile.value();
  Json center_list = Json::array();
  Json clusters = Json::array();
  for (std::size_t i = 0; i < centers.rows; ++i) {
    center_list.push_back(center_json(model, centers.row(i)));
    clusters.push_back(group_json(model, profile.groups.clusters[i], profile.errors[i]));
  }
  const Json json{{"rows", fit.labels.size()},
                  {"k", centers.rows},
                  {"metric", name_of(model.metric)},
                  {"scale", name_of(model.scaling)},
                  {"iterations", fit.iterations},
                  {"converged", fit.converged},
                  {"error", fit.error},
                  {"sizes", fit.sizes},
                  {"centers", std::move(center_list)},
                  {"columns", columns_json(fit)},
                  {"profile",
                   {{"all", group_json(model, profile.groups.all, fit.error)},
                    {"clusters", std::move(clusters)}}},
                  {"notes", fit.notes},
                  {"warnings", fit.warnings}};
  return json.dump(-1, ' ', /*ensure_ascii=*/true) + "\n";
}

}  // namespace kentron::report
