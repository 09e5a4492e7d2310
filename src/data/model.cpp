#include "data/model.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_set>

namespace kentron {

std::vector<std::size_t> TableModel::used() const {
  std::vector<std::size_t> positions;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j].role() != Role::left_out) positions.push_back(j);
  }
  return positions;
}

namespace data {
namespace {

void check_column(const TableModel& model, const ModelColumn& column, std::size_t offset) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) throw DataError(fmt::format("column '{}' has {}", column.name, fault));
  };
  const Feature& feature = column.feature;
  const bool is_number = feature.kind == Feature::Kind::number;
  const bool is_mode = feature.kind == Feature::Kind::mode;
  const auto is_index_or_gap = [&](double value) {
    return std::isnan(value) || (value >= 0 && value < static_cast<double>(feature.categories) &&
                                 value == std::trunc(value));
  };
  const std::unordered_set<std::string_view> different(column.categories.begin(),
                                                       column.categories.end());
  require(different.size() == column.categories.size(), "a category twice");
  require(is_number || feature.categories == different.size(), "the wrong number of categories");
  require(is_number || is_index_or_gap(column.fill), "a fill that is not a category");
  require(feature.scale >= 0, "a negative scale");
  require(!is_mode || !model.plain, "modes, which a plain model cannot hold");
  require(is_number || !model.plain || !std::isnan(column.fill), "no fill");
  for (std::size_t i = 0; is_mode && i < model.centers.rows; ++i) {
    require(is_index_or_gap(model.centers.row(i)[offset]), "a center that is not a category");
  }
}

}  // namespace

std::size_t center_width(const TableModel& model) {
  std::size_t width = 0;
  for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    width += column.feature.center_width();
  });
  return width;
}

std::vector<Feature> features_of(const TableModel& model) {
  std::vector<Feature> features;
  if (model.plain) return features;
  for (const std::size_t j : model.used()) features.push_back(model.columns[j].feature);
  return features;
}

void check_model(const TableModel& model) {
  if (model.centers.values.empty()) throw DataError("the model has no centers");
  if (model.centers.columns != center_width(model)) {
    throw DataError("the model's centers do not match its columns");
  }
  std::unordered_set<std::string_view> names;
  for (const ModelColumn& column : model.columns) {
    if (!names.insert(column.name).second) throw DataError("two columns have one name");
  }
  for_each_used(model, [&](const ModelColumn& column, std::size_t offset) {
    check_column(model, column, offset);
  });
}

}  // namespace data
}  // namespace kentron
