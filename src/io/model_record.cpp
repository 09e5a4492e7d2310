#include "io/model_record.hpp"

namespace kentron::io {
namespace {

std::int64_t as_k(const Json& value) { return static_cast<std::int64_t>(as_count(value)); }

KChoice choice_from_json(const Json& json) {
  const auto as_score = [](const Json& score) {
    return KScore{as_k(member(score, "k", &Json::is_number)), number_member(score, "error"),
                  number_member(score, "calinski_harabasz"), number_member(score, "silhouette")};
  };
  return {list_member(json, "scores", as_score), list_member(json, "alike", as_k),
          flag_member(json, "clear"), text_member(json, "verdict")};
}

Agreement agreement_from_json(const Json& json) {
  return {text_member(json, "name"), list_member(json, "classes", as_text),
          list_member(json, "confusion", [](const Json& row) { return as_list(row, as_count); }),
          number_member(json, "adjusted_rand")};
}

Json averages_to_json(const ColumnAverages& column) {
  Json json{{"name", column.name}};
  if (!column.is_number()) json["categories"] = column.categories;
  if (column.is_date) json["date"] = true;
  json["overall"] = column.overall;
  json["clusters"] = column.clusters.values;
  return json;
}

ColumnAverages averages_from_json(const Json& json) {
  ColumnAverages column{.name = text_member(json, "name"),
                        .is_date = json.contains("date") && flag_member(json, "date"),
                        .overall = list_member(json, "overall", as_number)};
  if (json.contains("categories")) column.categories = list_member(json, "categories", as_text);
  Matrix& clusters = column.clusters;
  clusters.values = list_member(json, "clusters", as_number);
  clusters.columns = column.overall.size();
  if (clusters.columns > 0) clusters.rows = clusters.values.size() / clusters.columns;
  return column;
}

}  // namespace

Json choice_to_json(const KChoice& choice) {
  Json scores = Json::array();
  for (const KScore& score : choice.scores) {
    scores.push_back({{"k", score.k},
                      {"error", score.error},
                      {"calinski_harabasz", score.calinski_harabasz},
                      {"silhouette", score.silhouette}});
  }
  return {{"scores", std::move(scores)},
          {"alike", choice.alike},
          {"clear", choice.clear},
          {"verdict", choice.verdict}};
}

Json agreement_to_json(const Agreement& agreement) {
  return {{"name", agreement.name},
          {"adjusted_rand", agreement.adjusted_rand},
          {"classes", agreement.classes},
          {"confusion", agreement.counts}};
}

Json record_to_json(const FitRecord& record) {
  Json json{{"sizes", record.sizes},           {"weights", record.weights},
            {"error", record.error},           {"iterations", record.iterations},
            {"converged", record.converged},   {"missing", record.missing},
            {"deviations", record.deviations}, {"averages", Json::array()}};
  for (const ColumnAverages& column : record.averages) {
    json["averages"].push_back(averages_to_json(column));
  }
  if (record.choice) json["choice"] = choice_to_json(*record.choice);
  if (record.truth) json["truth"] = agreement_to_json(*record.truth);
  return json;
}

FitRecord record_from_json(const Json& json) {
  FitRecord record{.sizes = list_member(json, "sizes", as_count),
                   .weights = list_member(json, "weights", as_number),
                   .error = number_member(json, "error"),
                   .iterations = static_cast<std::int64_t>(count_member(json, "iterations")),
                   .converged = flag_member(json, "converged"),
                   .missing = list_member(json, "missing", as_count),
                   .deviations = list_member(json, "deviations", as_number),
                   .averages = list_member(json, "averages", averages_from_json)};
  if (json.contains("choice")) record.choice = choice_from_json(json["choice"]);
  if (json.contains("truth")) record.truth = agreement_from_json(json["truth"]);
  return record;
}

}  // namespace kentron::io
