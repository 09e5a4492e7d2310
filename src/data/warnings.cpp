#include "data/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "data/texts.hpp"

namespace kentron::data {
namespace {

bool ends_in_total(const MatrixView& cells, std::size_t column, const Extent& extent) {
  const double last = value_at(cells, cells.rows - 1, column);
  if (extent.is_flag || last == 0 || (last != extent.most && last != extent.least)) return false;
  double sum = 0;
  for (std::size_t i = 0; i + 1 < cells.rows; ++i) {
    if (const double cell = value_at(cells, i, column); !std::isnan(cell)) sum += cell;
  }
  return std::abs(sum - last) <= 1e-4 * std::abs(last);
}

bool has_row_of_totals(const Survey& survey, Positions used) {
  constexpr std::size_t kLeastRows = 6;
  std::size_t numeric = 0;
  std::size_t totals = 0;
  for (const std::size_t j : used) {
    if (survey.columns[j].role() != Role::numeric) continue;
    ++numeric;
    if (ends_in_total(survey.rows.view, j, survey.extents[j])) ++totals;
  }
  // Other columns of such a row may hold means, or nothing.
  return survey.rows.view.rows >= kLeastRows && totals > 0 &&
         totals >= std::min<std::size_t>(numeric, 2);
}

std::size_t count_rows_without_values(const Survey& survey, Positions used) {
  const auto may_be_blank = [&](std::size_t j) {
    return survey.extents[j].gaps > 0 && std::isnan(survey.columns[j].fill);
  };
  if (!std::all_of(used.begin(), used.end(), may_be_blank)) return 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < survey.rows.view.rows; ++i) {
    const auto is_gap = [&](std::size_t j) { return std::isnan(value_at(survey.rows.view, i, j)); };
    if (std::all_of(used.begin(), used.end(), is_gap)) ++count;
  }
  return count;
}

void add_twin_spellings(const ModelColumn& column, std::vector<std::string>& warnings) {
  std::unordered_map<std::string, const std::string*> by_key;
  for (const std::string& category : column.categories) {
    std::string key = lower_case(category);
    key.erase(key.find_last_not_of(". ") + 1);
    const auto [earlier, is_new] = by_key.emplace(key, &category);
    if (is_new || key.empty()) continue;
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

std::vector<std::string> find_slips(const Survey& survey) {
  std::vector<std::string> warnings;
  std::vector<std::size_t> used;
  for (std::size_t j = 0; j < survey.extents.size(); ++j) {
    if (survey.columns[j].role() == Role::left_out) continue;
    used.push_back(j);
    add_twin_spellings(survey.columns[j], warnings);
    add_amounts(survey.columns[j], warnings);
  }
  if (used.empty()) return warnings;
  if (has_row_of_totals(survey, used)) {
    warnings.emplace_back(
        "the last row looks like a row of totals, and is clustered like any other");
  }
  if (const std::size_t count = count_rows_without_values(survey, used)) {
    warnings.push_back(fmt::format("{} {} no value in any clustered column", counted(count, "row"),
                                   count == 1 ? "has" : "have"));
  }
  return warnings;
}

}  // namespace kentron::data
