#include "report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "data/dates.hpp"
#include "data/highest.hpp"
#include "data/model.hpp"
#include "data/texts.hpp"
#include "io/text.hpp"

namespace kentron::report {
namespace {

using data::counted;

constexpr std::size_t kLongestName = 28;

std::string number_text(double value, double deviation) {
  const double size = std::abs(value);
  // The 0.9 gives standardized columns, whose deviations are all about 1, the same places.
  const double spread = deviation > size * 1e-9 ? 0.9 * deviation : size;
  const int places =
      spread > 0 ? std::max(1 - static_cast<int>(std::floor(std::log10(spread))), 0) : 0;
  if (size >= 1e13 || places > 8) return fmt::format("{:.6g}", value);
  const bool may_be_year = size > 1800 && size < 2200 && deviation < 100;
  if (places == 0 && size >= 1 && !may_be_year) {
    return fmt::format("{}{}", value < 0 ? "-" : "", grouped(std::llround(size)));
  }
  // Scaling back leaves a 0 a little to one side, which must not show as -0.
  return fmt::format("{:.{}f}", size * std::pow(10, places) <= 0.5 ? 0 : value, places);
}

/// Which groups have the least and the most of a described column; empty if all have the same.
std::string range_text(const TableModel& model, const Explanation& explanation,
                       const ExplainedColumn& column) {
  const auto value = [&](std::size_t group) {
    return column.averages.clusters.row(group)[column.telling_category];
  };
  std::vector<std::size_t> groups = data::all_positions(explanation.groups.size());
  std::erase_if(groups, [&](std::size_t group) { return std::isnan(value(group)); });
  if (groups.empty()) return "";
  const auto [least, most] = std::ranges::minmax(groups, {}, value);
  if (value(least) == value(most)) return "";
  const auto place = [&](std::size_t group) {
    return fmt::format("{} in {} {}", amount_text(column, value(group)), group_noun(model),
                       category_text(explanation.groups[group].name));
  };
  return fmt::format("{} runs from {} to {}.",
                     subject_text(column.averages, column.telling_category), place(least),
                     place(most));
}

}  // namespace

std::string grouped(std::size_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string percent(double share) {
  constexpr double kRounding = 1e-9;
  // Rare outcomes, such as fraud, differ only there.
  if (share > kRounding && share < 1e-4) return "<0.01%";
  if (share > kRounding && share < 0.00995) return fmt::format("{:.2g}%", 100 * share);
  if (share < 1 - kRounding && share >= 0.995) return ">99%";
  return fmt::format("{:.0f}%", 100 * std::abs(share));
}

std::string listed(std::vector<std::string> names, std::size_t most) {
  const std::size_t count = names.size();
  if (count > most) {
    names.resize(most);
    names.back() = fmt::format("and {} more", grouped(count - most + 1));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string category_text(std::string_view category, std::size_t limit) {
  return category.empty() ? "(blank)" : io::excerpt(category, limit);
}

std::string subject_text(const ColumnAverages& column, std::size_t category) {
  const std::string name = io::excerpt(column.name, kLongestName);
  return column.is_number() ? name : name + " = " + category_text(column.categories[category]);
}

std::string amount_text(const ExplainedColumn& column, double value) {
  if (std::isnan(value)) return "missing";
  if (!column.averages.is_number()) return percent(value);
  return column.averages.is_date ? data::date_text(value) : number_text(value, column.deviation);
}

std::string group_noun(const TableModel& model, std::size_t count) {
  if (model.target) return count == 1 ? "class" : "classes";
  return count == 1 ? "cluster" : "clusters";
}

std::string group_title(const TableModel& model, const ExplainedGroup& group) {
  return (model.target ? "Class " : "Cluster ") + category_text(group.name);
}

std::string size_text(const TableModel& model, const ExplainedGroup& group) {
  std::vector<std::string> parts;
  if (group.rows) {
    const bool weighted =
        model.record && !std::ranges::equal(model.record->weights, model.record->sizes,
                                            [](double weight, std::size_t size) {
                                              return weight == static_cast<double>(size);
                                            });
    parts = {counted(*group.rows, "row"),
             percent(group.share) + (weighted ? " of the weight" : "")};
  }
  if (model.target) parts.push_back(counted(group.centers, "prototype"));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::vector<std::size_t> shown_groups(const Explanation& explanation, std::size_t limit) {
  return data::highest_in_order(explanation.groups.size(), limit, [&](std::size_t group) {
    return std::fmax(explanation.groups[group].share, 0);
  });
}

Phrase phrase_of(const Explanation& explanation, const ExplainedColumn& column,
                 const Trait& trait) {
  Phrase phrase{subject_text(column.averages, trait.category)};
  if (column.modes_only) return phrase;
  phrase.value = amount_text(column, trait.value);
  if (explanation.groups.size() > 1)
    phrase.against = "against " + amount_text(column, trait.overall);
  if (trait.alike > 0) phrase.remark = fmt::format("and {} alike", counted(trait.alike, "column"));
  return phrase;
}

bool is_average(const Explanation& explanation, const ExplainedGroup& group) {
  return explanation.groups.size() > 1 && !group.traits.empty() &&
         std::abs(group.traits[0].contrast) < Explanation::kNotable;
}

std::string headline(const TableModel& model) {
  const std::size_t k = model.centers.rows;
  std::string text = counted(k, model.target ? "prototype" : "cluster");
  if (const auto& target = model.target) {
    const std::size_t classes = target->classes.size();
    text += fmt::format(" for {} {} of {},", grouped(classes), group_noun(model, classes),
                        io::excerpt(target->name, kLongestName));
  }
  text += model.target ? " from " : " of ";
  if (const auto& record = model.record) {
    text += counted(std::reduce(record->sizes.begin(), record->sizes.end()), "row") + " and ";
  }
  return text + counted(model.used().size(), "column");
}

std::string method_text(const TableModel& model) {
  const bool is_scaled = model.scaling != Scaling::none;
  std::string method = fmt::format("Distance: {}, {} scaling", name_of(model.metric),
                                   is_scaled ? name_of(model.scaling) : "no");
  if (!model.record) return method;
  return fmt::format("{}; {} after {}; error {:.7g}{}", method,
                     model.record->converged ? "converged" : "stopped by --max-iter",
                     counted(model.record->iterations, "iteration"), model.record->error,
                     is_scaled ? " (scaled)" : "");
}

std::string_view baseline_text(const TableModel& model) {
  return model.record ? "all rows" : "the average center";
}

std::vector<std::string> findings(const TableModel& model, const Explanation& explanation) {
  constexpr std::size_t kMost = 3;
  std::vector<std::string> names;
  for (const std::size_t j : explanation.ranking) {
    const ExplainedColumn& column = explanation.columns[j];
    const double leading = explanation.columns[explanation.ranking[0]].importance;
    if (names.size() == kMost || column.importance <= leading / 4) break;
    names.push_back(io::excerpt(column.averages.name, kLongestName));
  }
  std::vector<std::string> sentences;
  if (!names.empty()) {
    const std::string last = names.back();
    names.pop_back();
    sentences.push_back(fmt::format("The {} differ most in {}{}{}.", group_noun(model, 2),
                                    fmt::join(names, ", "), names.empty() ? "" : " and ", last));
  }
  const auto& described = explanation.described;
  const auto importance = [&](std::size_t j) { return described[j].importance; };
  for (const std::size_t j : data::highest(described.size(), kMost, importance)) {
    std::string range = range_text(model, explanation, described[j]);
    if (!range.empty()) sentences.push_back(std::move(range));
  }
  return sentences;
}

std::vector<std::string> preparation(const TableModel& model, std::size_t most_names) {
  constexpr std::size_t kLongest = 20;
  const auto gaps = [&](std::size_t j) { return model.record ? model.record->missing[j] : 0; };
  std::map<std::string, std::vector<std::string>> names_by_reason;
  for (const ModelColumn& column : model.columns) {
    if (column.role() != Role::left_out) continue;
    names_by_reason[column.reason].push_back(io::excerpt(column.name, kLongest));
  }
  std::map<std::string_view, std::vector<std::string>> names_by_fate;
  for (const std::size_t j : data::highest(model.columns.size(), SIZE_MAX, gaps)) {
    const ModelColumn& column = model.columns[j];
    if (gaps(j) == 0 || column.role() == Role::left_out) continue;
    const std::string_view fate = std::isnan(column.fill)          ? "kept"
                                  : data::is_presence_flag(column) ? "taken as a category"
                                                                   : "filled with the mean or mode";
    names_by_fate[fate].push_back(
        fmt::format("{} ({})", io::excerpt(column.name, kLongest), grouped(gaps(j))));
  }
  std::vector<std::string> lines;
  lines.reserve(names_by_reason.size() + names_by_fate.size());
  for (const auto& [reason, names] : names_by_reason) {
    lines.push_back(
        fmt::format("Left out: {} ({})", listed(names, most_names), io::excerpt(reason)));
  }
  for (const auto& [fate, names] : names_by_fate) {
    lines.push_back(fmt::format("Missing, {}: {}", fate, listed(names, most_names)));
  }
  return lines;
}

}  // namespace kentron::report
