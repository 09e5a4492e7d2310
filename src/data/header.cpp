#include "data/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "data/spelling.hpp"

namespace kentron::data {
namespace {

/// The first few, in quotes.
std::string listed(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 12);
  const std::string text = fmt::format("'{:.40}'", fmt::join(names.first(shown), "', '"));
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

[[noreturn]] void refuse_absent(const Header& header, std::span<const std::string> absent) {
  const bool is_one = absent.size() == 1;
  throw DataError(fmt::format(
      "there {} {}, which the model needs; add {}, blank if unknown. The columns are {}",
      is_one ? "is no column" : "are no columns", listed(absent), is_one ? "it" : "them",
      listed(header.names)));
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

std::vector<std::optional<std::size_t>> Header::find(std::span<const std::string> wanted) const {
  std::vector<std::optional<std::size_t>> found(wanted.size());
  auto others = positions();
  std::unordered_map<std::string, std::vector<std::size_t>> unmatched;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (const auto same = others.extract(wanted[i])) {
      found[i] = same.mapped();
    } else {
      unmatched[name_key(wanted[i])].push_back(i);
    }
  }
  if (unmatched.empty()) return found;
  std::unordered_map<std::string, std::vector<std::size_t>> by_key;
  for (const auto& [name, position] : others) by_key[name_key(name)].push_back(position);
  for (const auto& [key, indices] : unmatched) {
    if (indices.size() == 1 && by_key[key].size() == 1) found[indices[0]] = by_key[key][0];
  }
  return found;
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
  if (found != header.names.end()) return found - header.names.begin();
  const auto near = header.find(std::vector{std::string(name)})[0];
  throw DataError(fmt::format("there is no column '{}'; {}", name,
                              near ? fmt::format("did you mean '{}'?", header.names[*near])
                                   : "the columns are " + listed(header.names)));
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
  std::vector<std::string> names;
  for (const ModelColumn& column : model.columns) names.push_back(column.name);
  const auto found = header.find(names);
  std::vector<std::string> absent;
  for (const std::size_t j : positions) {
    if (!found[j]) absent.push_back(names[j]);
  }
  const std::size_t width = header.names.size();
  const std::size_t all = model.columns.size();
  if (header.in_file && absent.empty()) {
    for (std::size_t& position : positions) position = found[position].value_or(0);
  } else if (header.in_file && model.named) {
    refuse_absent(header, absent);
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
