#include "data/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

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

void leave_out(Column& column, std::string_view reason) {
  column.role = Role::left_out;
  column.reason = reason;
}

}  // namespace

std::string_view name_of(Role role) { return role == Role::numeric ? "numeric" : "left_out"; }

std::string_view name_of(Scaling scaling) {
  if (scaling == Scaling::standard) return "standard";
  return scaling == Scaling::range ? "range" : "none";
}

Scaling parse_scaling(std::string_view name) {
  for (const Scaling scaling : {Scaling::standard, Scaling::range, Scaling::none}) {
    if (name_of(scaling) == name) return scaling;
  }
  throw OptionError(fmt::format("scale must be standard, range or none, not '{}'", name));
}

std::vector<std::size_t> Schema::used() const {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].role != Role::left_out) positions.push_back(i);
  }
  return positions;
}

std::string default_name(std::size_t position) { return fmt::format("column{}", position + 1); }

std::size_t find_column(const Header& header, std::string_view name) {
  const auto found = std::find(header.names.begin(), header.names.end(), name);
  if (found == header.names.end()) refuse_absent(header, name);
  return found - header.names.begin();
}

Schema choose_columns(const Header& header, const Selection& selection) {
  Schema schema{.columns = {}, .has_header = header.in_file};
  std::vector<bool> wanted(header.names.size(), selection.columns.empty());
  for (const auto& name : selection.columns) wanted[find_column(header, name)] = true;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    schema.columns.push_back({.name = header.names[i]});
    if (!wanted[i]) leave_out(schema.columns.back(), "not in --columns");
  }
  for (const auto& name : selection.ignore) {
    leave_out(schema.columns[find_column(header, name)], "in --ignore");
  }
  if (!selection.weights.empty()) {
    leave_out(schema.columns[find_column(header, selection.weights)], "the row weights");
  }
  if (schema.used().empty()) throw DataError("no column is left to cluster on");
  return schema;
}

std::vector<std::size_t> match_columns(const Schema& schema, const Header& header) {
  std::vector<std::size_t> positions = schema.used();
  const std::size_t width = header.names.size();
  if (schema.has_header && header.in_file) {
    std::unordered_map<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; i < width; ++i) by_name.emplace(header.names[i], i);
    for (std::size_t& position : positions) {
      const std::string& name = schema.columns[position].name;
      const auto found = by_name.find(name);
      if (found == by_name.end()) refuse_absent(header, name);
      position = found->second;
    }
  } else if (width == positions.size()) {
    std::iota(positions.begin(), positions.end(), 0);
  } else if (width != schema.columns.size()) {
    const std::size_t all = schema.columns.size();
    throw DataError(fmt::format(
        "the number of columns is {}, but must be {}{}", width, positions.size(),
        all == positions.size() ? "" : fmt::format(", or {} with those left out of the fit", all)));
  }
  return positions;
}

}  // namespace kentron::data
