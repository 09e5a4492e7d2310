#include "io/model_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <unordered_set>

namespace kentron::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kFormatName = "kentron-model";
constexpr std::uint64_t kFormatVersion = 1;

[[noreturn]] void refuse_damaged(std::string_view why) {
  throw DataError(fmt::format("the model is damaged: {}", why));
}

const Json& member(const Json& object, const char* key, bool (Json::*has_type)() const noexcept) {
  const auto found = object.find(key);
  if (found == object.end() || !((*found).*has_type)()) {
    refuse_damaged(fmt::format("'{}' is absent or of the wrong type", key));
  }
  return *found;
}

std::string text_member(const Json& object, const char* key) {
  return member(object, key, &Json::is_string).get<std::string>();
}

Json parse(std::string_view text) {
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > 32) refuse_damaged("it is nested too deeply");
    return true;
  };
  Json json = Json::parse(text, limit_depth, /*allow_exceptions=*/false);
  if (json.is_discarded()) {
    throw DataError("this is not a kentron model, or it is damaged: it is not valid JSON");
  }
  if (!json.contains("format") || json["format"] != kFormatName) {
    throw DataError("this is not a kentron model; `kentron fit --model FILE` writes one");
  }
  const auto version = member(json, "version", &Json::is_number_unsigned).get<std::uint64_t>();
  if (version == 0) refuse_damaged("its version is 0");
  if (version > kFormatVersion) {
    throw DataError(
        fmt::format("the model has format version {}, but this kentron reads up to {}; "
                    "upgrade kentron",
                    version, kFormatVersion));
  }
  return json;
}

/// Appends the column's value in each center to `values`.
data::Column read_column(const Json& json, std::size_t k, std::vector<double>& values) {
  data::Column column{.name = text_member(json, "name")};
  const std::string role = text_member(json, "role");
  if (role == name_of(data::Role::left_out)) {
    column.role = data::Role::left_out;
    column.reason = text_member(json, "reason");
    return column;
  }
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) refuse_damaged(fmt::format("column '{}' has {}", column.name, fault));
  };
  require(role == name_of(data::Role::numeric), "an unknown role");
  column.offset = member(json, "offset", &Json::is_number).get<double>();
  column.scale = member(json, "scale", &Json::is_number).get<double>();
  require(column.scale > 0, "a scale that is not positive");
  const Json& centers = member(json, "centers", &Json::is_array);
  require(centers.size() == k, "the wrong number of centers");
  for (const Json& value : centers) {
    require(value.is_number(), "a center that is not a number");
    values.push_back(value.get<double>());
  }
  return column;
}

}  // namespace

std::string model_to_json(const data::TableModel& model) {
  const Matrix& centers = model.model.centers;
  Json columns = Json::array();
  std::size_t j = 0;
  for (const data::Column& column : model.schema.columns) {
    Json& json = columns.emplace_back();
    json["name"] = column.name;
    json["role"] = name_of(column.role);
    if (column.role == data::Role::left_out) {
      json["reason"] = column.reason;
      continue;
    }
    json["offset"] = column.offset;
    json["scale"] = column.scale;
    Json& values = json["centers"];
    for (std::size_t i = 0; i < centers.rows; ++i) values.push_back(centers.row(i)[j]);
    ++j;
  }
  Json json;
  json["format"] = kFormatName;
  json["version"] = kFormatVersion;
  json["k"] = centers.rows;
  json["metric"] = name_of(model.model.metric);
  json["scaling"] = name_of(model.schema.scaling);
  json["header"] = model.schema.has_header;
  json["columns"] = std::move(columns);
  return json.dump(1, ' ', /*ensure_ascii=*/true) + "\n";
}

data::TableModel model_from_json(std::string_view text) {
  const Json json = parse(text);
  data::TableModel model;
  try {
    model.model.metric = parse_metric(text_member(json, "metric"));
    model.schema.scaling = data::parse_scaling(text_member(json, "scaling"));
  } catch (const OptionError& error) {
    refuse_damaged(error.what());
  }
  model.schema.has_header = member(json, "header", &Json::is_boolean).get<bool>();
  const auto k = member(json, "k", &Json::is_number_unsigned).get<std::size_t>();

  std::vector<double> by_column;
  std::unordered_set<std::string> names;
  for (const Json& entry : member(json, "columns", &Json::is_array)) {
    const auto& column = model.schema.columns.emplace_back(read_column(entry, k, by_column));
    if (!names.insert(column.name).second) refuse_damaged("two columns have one name");
  }
  if (by_column.empty()) refuse_damaged("it has no centers");
  Matrix& centers = model.model.centers = Matrix(k, by_column.size() / k);
  for (std::size_t at = 0; at < by_column.size(); ++at) centers.row(at % k)[at / k] = by_column[at];
  return model;
}

}  // namespace kentron::io
