#include "io/model_file.hpp"

#include <fmt/format.h>

#include <array>

#include "data/model.hpp"
#include "io/model_record.hpp"
#include "io/model_text.hpp"

namespace kentron::io {
namespace {

constexpr std::string_view kFormatName = "kentron-model";
constexpr std::uint64_t kFormatVersion = 1;

constexpr std::array<std::pair<const char*, double Feature::*>, 4> kScalingKeys{
    {{"offset", &Feature::offset},
     {"scale", &Feature::scale},
     {"low", &Feature::low},
     {"high", &Feature::high}}};

Json parse(std::string_view text) {
  Json json = parse_json(text);
  if (json.is_discarded()) {
    throw DataError("this is not a kentron model, or it is damaged: it is not valid JSON");
  }
  if (!json.contains("format") || json["format"] != kFormatName) {
    throw DataError("this is not a kentron model; `kentron fit --model FILE` writes one");
  }
  const std::uint64_t version =
      json["version"].is_number_unsigned() ? json["version"].get<std::uint64_t>() : 0;
  if (version == 0) throw DataError("the model is damaged: it has no version");
  if (version > kFormatVersion) {
    throw DataError(
        fmt::format("the model has format version {}, but this kentron reads up to {}; "
                    "upgrade kentron",
                    version, kFormatVersion));
  }
  return json;
}

Json column_to_json(const ModelColumn& column, const Matrix& centers, std::size_t offset) {
  const Feature& feature = column.feature;
  Json json{{"name", column.name}, {"role", name_of(column.role())}};
  if (column.role() == Role::left_out) {
    json["reason"] = column.reason;
    return json;
  }
  if (column.role() == Role::categorical) {
    json["center"] = feature.kind == Feature::Kind::mode ? "mode" : "shares";
    json["categories"] = column.categories;
  } else {
    for (const auto& [key, number] : kScalingKeys) json[key] = feature.*number;
    if (column.is_date) json["date"] = true;
  }
  json["fill"] = column.fill;
  Json& values = json["centers"] = Json::array();
  for (std::size_t i = 0; i < centers.rows; ++i) {
    const auto own = centers.row(i).subspan(offset, feature.center_width());
    values.push_back(feature.kind == Feature::Kind::shares
                         ? Json(std::vector(own.begin(), own.end()))
                         : Json(own[0]));
  }
  return json;
}

ModelColumn column_from_json(const Json& json) {
  ModelColumn column{.name = text_member(json, "name")};
  Feature& feature = column.feature;
  const std::string role = text_member(json, "role");
  if (role == name_of(Role::left_out)) {
    column.reason = text_member(json, "reason");
  } else if (role == name_of(Role::categorical)) {
    const bool is_mode = parse_categories(text_member(json, "center")) == Categories::mode;
    column.categories = list_member(json, "categories", as_text);
    feature = {is_mode ? Feature::Kind::mode : Feature::Kind::shares, column.categories.size()};
  } else {
    for (const auto& [key, number] : kScalingKeys) {
      feature.*number = member(json, key, &Json::is_number).get<double>();
    }
    column.is_date = json.contains("date") && flag_member(json, "date");
  }
  if (role != name_of(column.role())) {
    throw DataError(fmt::format("column '{}' has an unknown role", column.name));
  }
  if (column.reason.empty()) column.fill = number_member(json, "fill");
  return column;
}

/// Grows with what the file holds, whatever it claims.
Matrix centers_from_json(const Json& columns, const TableModel& model, std::size_t k) {
  const std::vector<std::size_t> used = model.used();
  const auto require_size = [&](const Json& list, std::size_t size, std::size_t j) {
    if (list.is_array() && list.size() == size) return;
    throw DataError(fmt::format("column '{}' has the wrong number of centers or shares",
                                model.columns[j].name));
  };
  std::vector<const Json*> lists;
  for (const std::size_t j : used) {
    require_size(*lists.emplace_back(&member(columns[j], "centers", &Json::is_array)), k, j);
  }
  Matrix centers(0, data::center_width(model));
  for (; centers.rows < k && !used.empty(); ++centers.rows) {
    for (std::size_t j = 0; j < used.size(); ++j) {
      const Feature& feature = model.columns[used[j]].feature;
      const Json& own = (*lists[j])[centers.rows];
      if (feature.kind != Feature::Kind::shares) {
        centers.values.push_back(as_number(own));
        continue;
      }
      require_size(own, feature.categories, used[j]);
      for (const Json& share : own) centers.values.push_back(as_number(share));
    }
  }
  return centers;
}

Target target_from_json(const Json& json) {
  const auto as_class = [](const Json& value) {
    return static_cast<std::int32_t>(std::min<std::size_t>(as_count(value), INT32_MAX));
  };
  return {text_member(json, "name"), list_member(json, "classes", as_text),
          list_member(json, "centers", as_class)};
}

TableModel model_from_json(const Json& json) {
  TableModel model{.columns = {},
                   .named = flag_member(json, "header"),
                   .metric = parse_metric(text_member(json, "metric")),
                   .plain = flag_member(json, "plain"),
                   .scaling = parse_scaling(text_member(json, "scaling")),
                   .na = {list_member(json, "na", as_text), flag_member(json, "usual_na")}};
  if (json.contains("attachment")) model.attachment = text_member(json, "attachment");
  const Json& columns = member(json, "columns", &Json::is_array);
  for (const Json& entry : columns) model.columns.push_back(column_from_json(entry));
  model.centers = centers_from_json(columns, model, count_member(json, "k"));
  if (json.contains("target")) model.target = target_from_json(json["target"]);
  if (json.contains("record")) model.record = record_from_json(json["record"]);
  data::check_model(model);
  return model;
}

}  // namespace

std::string format_model(const TableModel& model) {
  data::check_model(model);
  Json json{{"format", kFormatName},
            {"version", kFormatVersion},
            {"k", model.centers.rows},
            {"metric", name_of(model.metric)},
            {"scaling", name_of(model.scaling)},
            {"plain", model.plain},
            {"header", model.named},
            {"na", model.na.given},
            {"usual_na", model.na.usual}};
  if (!model.attachment.empty()) json["attachment"] = model.attachment;
  Json& columns = json["columns"];
  std::size_t offset = 0;
  for (const ModelColumn& column : model.columns) {
    columns.push_back(column_to_json(column, model.centers, offset));
    if (column.role() != Role::left_out) offset += column.feature.center_width();
  }
  if (const auto& target = model.target) {
    json["target"] = {
        {"name", target->name}, {"classes", target->classes}, {"centers", target->of_centers}};
  }
  if (model.record) json["record"] = record_to_json(*model.record);
  return format_json(json);
}

TableModel parse_model(std::string_view text) {
  const Json json = parse(text);
  try {
    return model_from_json(json);
  } catch (const Error& error) {
    throw DataError(fmt::format("the model is damaged: {}", error.what()));
  }
}

}  // namespace kentron::io
