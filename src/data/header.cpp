#include "data/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/texts.hpp"

namespace kentron::data {
namespace {

[[noreturn]] void refuse_absent(const Header& header, std::string_view name) {
  const std::size_t shown = std::min<std::size_t>(header.names.size(), 12);
  std::string names;
  for (std::size_t i = 0; i < shown; ++i) {
    names += fmt::format("{}'{:.40}'", i == 0 ? "" : ", ", header.names[i]);
  }
  if (shown < header.names.size())
    names += fmt::format(" and {} more", header.names.size() - shown);
  throw DataError(fmt::format("there is no column '{}'; the columns are {}", name, names));
}

/// As `Header::positions`, and a name that the header has once, in other capitals, is found too.
std::unordered_map<std::string_view, std::size_t> positions_for(const TableModel& model,
                                                                const Header& header) {
  auto by_name = header.positions();
  std::unordered_map<std::string, std::vector<std::string_view>> wanted;
  for (const ModelColumn& column : model.columns)
    wanted[lower_case(column.name)].push_back(column.name);
  std::unordered_map<std::string, std::vector<std::size_t>> found;
  for (std::size_t j = 0; j < header.names.size(); ++j)
    found[lower_case(header.names[j])].push_back(j);
  for (const auto& [key, names] : wanted) {
    if (names.size() == 1 && found[key].size() == 1) by_name.emplace(names[0], found[key][0]);
  }
  return by_name;
}

}  // namespace

Header Header::of(const Table& table) {
  Header header{{}, table.named};
  for (const Column& column : table.columns) header.names.push_back(column.name);
  return header;
}

std::unordered_map<std::string_view, std::size_t> Header::positions() const {
  std::unordered_map<std::string_view, std::size_t> by_name;
  for (std::size_t j = 0; j < names.size(); ++j) by_name.emplace(names[j], j);
  return by_name;
}

std::string Header::new_name(std::string_view base) const {
  std::string name(base);
  for (int repeat = 2; std::count(names.begin(), names.end(), name) > 0; ++repeat) {
    name = fmt::format("{}_{}", base, repeat);
  }
  return name;
}

std::string default_name(std::size_t position) { return fmt::format("column{}", position + 1); }

std::size_t find_column(const Header& header, std::string_view name) {
  const auto found = std::find(header.names.begin(), header.names.end(), name);
  if (found == header.names.end()) refuse_absent(header, name);
  return found - header.names.begin();
}

std::vector<Choice> choices_for(const Header& header, const TableOptions& options) {
  std::vector<Choice> choices(header.names.size(),
                              {.reason = options.columns.empty() ? "" : "not in --columns"});
  const auto choice = [&](const std::string& name) -> Choice& {
    return choices[find_column(header, name)];
  };
  for (const auto& name : options.columns) choice(name) = {.asked_for = true};
  for (const auto& name : options.categorical) {
    if (choice(name).reason.empty()) choice(name) = {.asked_for = true, .categorical = true};
  }
  for (const auto& name : options.ignore) choice(name) = {.reason = "in --ignore"};
  if (!options.weights.empty()) {
    choice(options.weights) = {.reason = "the row weights", .weights = true};
  }
  return choices;
}

std::vector<std::size_t> match_columns(const TableModel& model, const Header& header) {
  std::vector<std::size_t> positions = model.used();
  const auto by_name = positions_for(model, header);
  const auto absent = std::find_if(positions.begin(), positions.end(), [&](std::size_t j) {
    return !by_name.contains(model.columns[j].name);
  });
  const std::size_t width = header.names.size();
  const std::size_t all = model.columns.size();
  if (header.in_file && absent == positions.end()) {
    for (std::size_t& position : positions) position = by_name.at(model.columns[position].name);
  } else if (header.in_file && model.named) {
    refuse_absent(header, model.columns[*absent].name);
  } else if (width == positions.size()) {
    std::iota(positions.begin(), positions.end(), 0);
  } else if (width != all) {
    throw DataError(fmt::format(
        "the number of columns is {}, but must be {}{}", width, positions.size(),
        all == positions.size() ? "" : fmt::format(", or {} with those left out of the fit", all)));
  }
  return positions;
}

}  // namespace kentron::data
