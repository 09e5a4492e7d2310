#include "io/model_file.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "data/model.hpp"
#include "data/rows.hpp"

namespace kentron::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kFormatName = "kentron-model";
constexpr std::uint64_t kFormatVersion = 1;

constexpr std::array<std::pair<const char*, double Feature::*>, 4> kScalingKeys{
    {{"offset", &Feature::offset},
     {"scale", &Feature::scale},
     {"low", &Feature::low},
     {"high", &Feature::high}}};

const Json& member(const Json& object, const char* key, bool (Json::*has_type)() const noexcept) {
  const auto found = object.find(key);
  if (found == object.end() || !((*found).*has_type)()) {
    throw DataError(fmt::format("'{}' is absent or of the wrong type", key));
  }
  return *found;
}

std::string text_member(const Json& object, const char* key) {
  return member(object, key, &Json::is_string).get<std::string>();
}

Json parse(std::string_view text) {
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > 32) throw DataError("the model is damaged: it is nested too deeply");
    return true;
  };
  Json json = Json::parse(text, limit_depth, /*allow_exceptions=*/false);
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

std::vector<std::string> texts_member(const Json& object, const char* key) {
  std::vector<std::string> texts;
  for (const Json& text : member(object, key, &Json::is_array)) {
    if (!text.is_string())
      throw DataError(fmt::format("'{}' holds something other than text", key));
    texts.push_back(text.get<std::string>());
  }
  return texts;
}

bool flag_member(const Json& object, const char* key) {
  return member(object, key, &Json::is_boolean).get<bool>();
}

/// JSON has no NaN, and writes null for it.
double number_or_gap(const Json& value) {
  if (value.is_null()) return data::kGap;
  if (!value.is_number()) throw DataError("a center or a fill is not a number");
  return value.get<double>();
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
    column.categories = texts_member(json, "categories");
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
  if (column.reason.empty()) column.fill = number_or_gap(member(json, "fill", &Json::is_primitive));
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
        centers.values.push_back(number_or_gap(own));
        continue;
      }
      require_size(own, feature.categories, used[j]);
      for (const Json& share : own) centers.values.push_back(number_or_gap(share));
    }
  }
  return centers;
}

TableModel model_from_json(const Json& json) {
  TableModel model{.columns = {},
                   .named = flag_member(json, "header"),
                   .metric = parse_metric(text_member(json, "metric")),
                   .plain = flag_member(json, "plain"),
                   .scaling = parse_scaling(text_member(json, "scaling")),
                   .na = {texts_member(json, "na"), flag_member(json, "usual_na")}};
  if (json.contains("attachment")) model.attachment = text_member(json, "attachment");
  const Json& columns = member(json, "columns", &Json::is_array);
  for (const Json& entry : columns) model.columns.push_back(column_from_json(entry));
  const auto k = member(json, "k", &Json::is_number_unsigned).get<std::size_t>();
  model.centers = centers_from_json(columns, model, k);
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
  return json.dump(1, ' ', /*ensure_ascii=*/true) + "\n";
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
