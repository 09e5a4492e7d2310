#include "data/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "data/spelling.hpp"
#include "data/texts.hpp"

namespace kentron::data {
namespace {

bool has_row_of_totals(TableShard& table, const Survey& survey, Positions used) {
  constexpr std::size_t kLeastRows = 6;
  if (survey.rows < kLeastRows) return false;
  const std::vector<double> last = table.ask(ReadRow{survey.rows - 1});
  std::size_t numeric = 0;
  std::vector<std::size_t> extreme;
  for (const std::size_t j : used) {
    if (survey.columns[j].role() != Role::numeric) continue;
    ++numeric;
    const Extent& extent = survey.extents[j];
    if (!extent.is_flag && last[j] != 0 && (last[j] == extent.most || last[j] == extent.least))
      extreme.push_back(j);
  }
  // Other columns of such a row may hold means, or nothing.
  const std::size_t needed = std::clamp<std::size_t>(numeric, 1, 2);
  if (extreme.size() < needed) return false;
  const Statistics unweighted(table, {.by_weight = false});
  const std::vector<Extent> extents = unweighted.extents(extreme);
  const std::vector<Moments> moments = unweighted.moments(extreme, extents);
  std::size_t totals = 0;
  for (std::size_t i = 0; i < extreme.size(); ++i) {
    const double total = last[extreme[i]];
    const double above = moments[i].mean * extents[i].present.high - total;
    if (is_total_of(total, above)) ++totals;
  }
  return totals >= needed;
}

std::size_t count_rows_without_values(TableShard& table, const Survey& survey,
                                      const std::vector<std::size_t>& used) {
  const auto may_be_blank = [&](std::size_t j) {
    return survey.extents[j].gaps > 0 && std::isnan(survey.columns[j].fill);
  };
  return std::ranges::all_of(used, may_be_blank) ? table.ask(CountBlankRows{used}) : 0;
}

void add_twin_spellings(const ModelColumn& column, std::vector<std::string>& warnings) {
  std::unordered_map<std::string, const std::string*> by_key;
  for (const std::string& category : column.categories) {
    const auto [earlier, is_new] = by_key.emplace(category_key(category), &category);
    if (is_new) continue;
    warnings.push_back(
        fmt::format("column '{}' has '{:.40}' and '{:.40}', which count as two categories",
                    column.name, *earlier->second, category));
    return;
  }
}

void add_amounts(const ModelColumn& column, std::vector<std::string>& warnings) {
  const std::vector<std::string>& texts = column.categories;
  if (texts.empty() || !std::all_of(texts.begin(), texts.end(), is_amount)) return;
  warnings.push_back(
      fmt::format("column '{}' has amounts such as '{:.40}', which count as categories; save them "
                  "as plain numbers",
                  column.name, texts.front()));
}

}  // namespace

std::vector<std::string> find_slips(TableShard& table, const Survey& survey) {
  std::vector<std::string> warnings;
  std::vector<std::size_t> used;
  for (std::size_t j = 0; j < survey.extents.size(); ++j) {
    if (survey.columns[j].role() == Role::left_out) continue;
    used.push_back(j);
    add_twin_spellings(survey.columns[j], warnings);
    add_amounts(survey.columns[j], warnings);
  }
  if (used.empty()) return warnings;
  if (has_row_of_totals(table, survey, used)) {
    warnings.emplace_back(
        "the last row looks like a row of totals, and is clustered like any other");
  }
  if (const std::size_t count = count_rows_without_values(table, survey, used)) {
    warnings.push_back(fmt::format("{} {} no value in any clustered column", counted(count, "row"),
                                   count == 1 ? "has" : "have"));
  }
  return warnings;
}

}  // namespace kentron::data
