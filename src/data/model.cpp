#include "data/model.hpp"

#include <fmt/format.h>

#include <algorithm>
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

void check_record(const TableModel& model, const FitRecord& record) {
  const std::size_t k = model.centers.rows;
  const auto is_weight = [](double weight) { return weight >= 0; };
  const auto fits = [k](const ColumnAverages& column) {
    const std::size_t width = std::max<std::size_t>(column.categories.size(), 1);
    return column.overall.size() == width && column.clusters.columns == width &&
           column.clusters.rows == k;
  };
  const auto has_k = [k](const auto& counts) { return counts.size() == k; };
  const std::optional<Agreement>& truth = record.truth;
  if (has_k(record.sizes) && has_k(record.weights) &&
      std::ranges::all_of(record.weights, is_weight) &&
      record.missing.size() == model.columns.size() &&
      record.deviations.size() == model.columns.size() &&
      std::ranges::all_of(record.averages, fits) &&
      (!record.choice || !record.choice->scores.empty()) &&
      (!truth || (truth->counts.size() == truth->classes.size() &&
                  std::ranges::all_of(truth->counts, has_k)))) {
    return;
  }
  throw DataError("the record of the fit does not match the model's centers and columns");
}

void check_target(const Target& target, std::size_t k) {
  const auto is_class = [&](std::int32_t index) {
    return index >= 0 && index < std::ssize(target.classes);
  };
  if (target.of_centers.size() != k || !std::ranges::all_of(target.of_centers, is_class)) {
    throw DataError("each center must have one of the classes");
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

std::size_t find_target(const TableModel& model, const Header& header) {
  const std::string& name = model.target.value().name;
  const auto own = std::ranges::find(model.columns, name, &ModelColumn::name);
  const auto found = header.find({&name, 1})[0];
  if (header.in_file && found) return *found;
  if ((header.in_file && model.named) || own == model.columns.end())
    return find_column(header, name);
  if (header.names.size() == model.columns.size()) return own - model.columns.begin();
  throw DataError(fmt::format("the number of columns is {}, but must be {} with the classes",
                              header.names.size(), model.columns.size()));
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
  if (model.record) check_record(model, *model.record);
  if (model.target) check_target(*model.target, model.centers.rows);
}

}  // namespace data
}  // namespace kentron
