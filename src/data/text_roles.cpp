#include "data/text_roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "data/dates.hpp"
#include "data/recoding.hpp"
#include "data/spelling.hpp"

namespace kentron::data {
namespace {

/// Even when asked for: each center holds a share for each.
constexpr std::size_t kCategoryLimit = 1'000'000;

template <class Measure>
std::size_t sum_over_cells(const std::vector<Value>& values, const Measure& measure) {
  std::size_t sum = 0;
  for (const Value& value : values) sum += value.cells * measure(value.text);
  return sum;
}

std::size_t count_cells(const std::vector<Value>& values) {
  return sum_over_cells(values, [](std::string_view) { return 1; });
}

Mixture mixture_of(const std::vector<Value>& values, const Gaps& gaps) {
  Mixture mixture;
  std::map<double, std::size_t> numbers;
  for (const Value& value : values) {
    if (const auto number = number_in(value.text)) {
      numbers[*number] += value.cells;
    } else if (!gaps.among_numbers(value.text)) {
      mixture.add_word(value.text, value.cells);
    }
  }
  for (const auto& [number, cells] : numbers) mixture.add_number(number, cells);
  return mixture;
}

bool are_identifiers(const std::vector<Value>& values, bool declared) {
  constexpr std::size_t kFew = 20;
  return (values.size() > kMostCategories && !declared) ||
         (values.size() > kFew && 2 * values.size() > count_cells(values));
}

std::string_view reason_for_many(const std::vector<Value>& values) {
  const auto some = std::span(values).first(std::min(values.size(), kMostCategories));
  const auto amounts = std::ranges::count_if(
      some, [](const Value& value) { return is_number_or_amount(value.text); });
  return 10 * amounts > 9 * std::ssize(some) ? "numbers that are held as text or categories"
                                             : kIdentifierReason;
}

/// Phrases of three words or more, on average, in under half of the rows.
bool are_sparse_notes(const std::vector<Value>& values, std::size_t rows) {
  const std::size_t spaces = sum_over_cells(
      values, [](std::string_view text) { return std::count(text.begin(), text.end(), ' '); });
  const std::size_t cells = count_cells(values);
  return values.size() > 1 && 2 * cells < rows && spaces >= 2 * cells;
}

/// Of the spellings of one category, the commonest stands for all; of equals, the first by bytes.
std::vector<Value> without_twins(std::vector<Value> values, std::string_view column,
                                 std::string& note) {
  std::ranges::sort(values, [](const Value& a, const Value& b) {
    return a.cells != b.cells ? a.cells > b.cells : a.text < b.text;
  });
  std::vector<Value> kept;
  std::unordered_map<std::string, std::size_t> by_key;
  for (const Value& value : values) {
    const auto [entry, is_new] = by_key.try_emplace(category_key(value.text), kept.size());
    if (is_new) kept.push_back({value.text});
    Value& usual = kept[entry->second];
    usual.cells += value.cells;
    if (is_new || !note.empty()) continue;
    note = fmt::format(
        "in column '{0}', spellings such as '{1:.40}' and '{2:.40}' are one category; to keep them "
        "apart, use --categorical '{0}'",
        column, usual.text, value.text);
  }
  return kept;
}

}  // namespace

bool are_dates(const std::vector<Value>& values) {
  // Past the limit, the answer only words the reason, so that a sample will do.
  const auto size = static_cast<std::ptrdiff_t>(std::min(values.size(), 2 * kMostCategories));
  const std::vector<Value> sample(values.begin(), values.begin() + size);
  const auto is_date = [](std::string_view text) { return looks_like_date(text) ? 1 : 0; };
  return 10 * sum_over_cells(sample, is_date) > 9 * count_cells(sample);
}

std::string judge_text(ModelColumn& judged, std::vector<Value> values, std::size_t rows,
                       bool declared, const Choice& choice, const Gaps& gaps) {
  const bool is_open = !declared && !choice.categorical;
  const Mixture mixture = is_open ? mixture_of(values, gaps) : Mixture();
  // Stray words are refused when the column is recoded, where their rows are known.
  if (mixture.has_numbers() && (!mixture.has_words() || mixture.words_are_strays())) return "";

  std::string twins;
  if (is_open) values = without_twins(std::move(values), judged.name, twins);
  if (!choice.asked_for) {
    judged.reason = are_dates(values)                             ? kDateReason
                    : are_identifiers(values, declared)           ? reason_for_many(values)
                    : !declared && are_sparse_notes(values, rows) ? "mostly blank notes"
                                                                  : "";
    if (!judged.reason.empty()) return "";
  } else if (is_open && !values.empty()) {
    judged.is_date = std::all_of(values.begin(), values.end(),
                                 [](const Value& value) { return parse_iso_date(value.text); });
    if (judged.is_date) return "";
  }
  set_categories(judged, values, declared);
  if (mixture.has_numbers()) {
    return fmt::format(
        "column '{}' has both numbers and words, and is clustered as categories; if a word means "
        "missing, name it with --na",
        judged.name);
  }
  if (is_open && choice.asked_for && are_dates(values)) {
    return fmt::format(
        "column '{}' is clustered as categories; to cluster it by time, write dates as 2024-01-31",
        judged.name);
  }
  return twins;
}

void set_categories(ModelColumn& column, const std::vector<Value>& values, bool declared) {
  if (values.size() > kCategoryLimit) {
    throw DataError(fmt::format("column '{:.40}' has over {}, which is the limit for categories",
                                column.name, counted(kCategoryLimit, "different value")));
  }
  std::vector<std::pair<double, std::string_view>> sorted;
  sorted.reserve(values.size());
  for (const Value& value : values) {
    sorted.emplace_back(category_number(value.text).value_or(kUnknown), value.text);
  }
  std::sort(sorted.begin(), sorted.end());
  column.feature.kind = Feature::Kind::shares;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const bool repeats =
        i > 0 && sorted[i].first != kUnknown && sorted[i].first == sorted[i - 1].first;
    if (declared || !repeats) column.categories.emplace_back(sorted[i].second);
  }
  column.feature.categories = column.categories.size();
}

}  // namespace kentron::data
