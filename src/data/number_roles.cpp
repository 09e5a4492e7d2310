#include "data/number_roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <vector>

#include "data/dates.hpp"
#include "data/spelling.hpp"
#include "data/text_roles.hpp"

namespace kentron::data {
namespace {

/// Fewer numbers than this count up by chance, or are months or the steps of an experiment.
constexpr std::size_t kLeastCounted = 21;
/// Minutes, hours, days and weeks start again sooner than this.
constexpr std::size_t kLeastMeanRun = 61;
/// A day of 1954, as spreadsheets count. Seconds since 1970 are larger still.
constexpr double kLeastSerialDate = 20'000;
constexpr double kSerialOf2000 = 36'526;
constexpr double kSerialOf2040 = 51'136;
constexpr double kSerialOf2100 = 73'051;
/// A day of 2001. Few durations are as long.
constexpr double kLeastEpochSeconds = 1e9;

/// Whether the name is the word or ends in it, as user_id and CustomerID end in id, and paid does
/// not.
bool ends_in_word(std::string_view name, std::string_view word) {
  if (!lower_case(name).ends_with(word)) return false;
  const std::size_t start = name.size() - word.size();
  const auto is = [name](int (*test)(int), std::size_t at) {
    return test(static_cast<unsigned char>(name[at])) != 0;
  };
  return start == 0 || !is(std::isalpha, start - 1) ||
         (is(std::islower, start - 1) && is(std::isupper, start));
}

bool ends_in_any(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [name](std::string_view word) { return ends_in_word(name, word); });
}

/// pandas reads a nameless first column as "Unnamed: 0", and saves it so.
bool is_named_as_key(std::string_view name) {
  const std::string lower = lower_case(name);
  return ends_in_any(name, {"id", "no", "nr"}) || lower == "index" || lower == "row" ||
         lower == "#" || lower == "unnamed: 0";
}

bool is_named_as_code(std::string_view name) {
  return ends_in_any(name, {"id", "sku", "phone", "zip", "zipcode", "zip code", "zip_code",
                            "postcode", "postal code", "postal_code"});
}

bool is_named_as_day(std::string_view name) {
  return name_key(name).starts_with("date_") ||
         ends_in_any(name, {"at", "birth", "birthdate", "birthday", "born", "created", "date",
                            "dob", "expires", "expiry", "joined", "modified", "on", "registered",
                            "signup", "since", "updated"});
}

/// As --out names its column: cluster, cluster_2 and so on.
bool is_named_as_labels(std::string_view name) {
  constexpr std::string_view kRepeated = "cluster_";
  return name == "cluster" ||
         (name.starts_with(kRepeated) && number_in(name.substr(kRepeated.size())) >= 2);
}

/// The least that a date can be in a column of this name; infinity if the name suggests no date.
double least_date(std::string_view name) {
  if (ends_in_any(name, {"date", "timestamp"})) return kLeastSerialDate;
  return ends_in_any(name, {"at", "epoch", "time"}) ? kLeastEpochSeconds : HUGE_VAL;
}

/// Whether they count up from 0 or 1, and seldom start again, as in files that were joined.
bool count_in_long_runs(NumberFacts facts, double first, std::size_t rows) {
  if (!facts.counting || facts.starts < 2 || facts.starts > rows / kLeastMeanRun) return false;
  using Piece = NumberFacts::Piece;
  std::ranges::sort(facts.pieces, {}, &Piece::index);
  const auto breaks = [first](const Piece& before, const Piece& after) {
    return after.first != first && after.first != before.last + 1;
  };
  return std::ranges::adjacent_find(facts.pieces, breaks) == facts.pieces.end();
}

bool are_whole_and_all_different(TableShard& table, std::size_t column) {
  auto [may_be_keys, values] = table.ask(SampleKeys{column, table.rows()});
  if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  // A few different values may all have missed the sample.
  return may_be_keys && 2 * values.size() > std::min(table.rows(), SampleKeys::kMost / 2) &&
         std::ranges::adjacent_find(values) == values.end();
}

/// As with texts, so many different codes are identifiers.
bool are_many_codes(TableShard& table, std::size_t column) {
  const auto [numbers, all_whole] = table.ask(ListNumbers{column, kMostCategories + 1});
  return all_whole && numbers.size() > kMostCategories;
}

std::string_view reason_against(TableShard& table, const ScreenNumbers::Column& column,
                                const NumberFacts& facts) {
  if (facts.dates) return kDateReason;
  const std::string& name = table.head().columns[column.position].name;
  const std::size_t rows = table.rows();
  const bool fills_range = rows >= kLeastCounted && facts.compact &&
                           facts.most - facts.least == static_cast<double>(rows - 1);
  const bool is_suspect = fills_range || is_named_as_key(name);
  const bool counts = (is_suspect && are_whole_and_all_different(table, column.position)) ||
                      count_in_long_runs(facts, column.first, rows);
  if (counts) return kRowNumberReason;
  return is_named_as_code(name) && are_many_codes(table, column.position) ? kIdentifierReason : "";
}

}  // namespace

std::string_view reason_against_range(std::string_view name, const Extent& extent) {
  // A day of 1908. Years and ages are less.
  constexpr double kLeastBirthday = 3'000;
  if (is_named_as_day(name) && extent.least >= kLeastBirthday && extent.most >= kLeastSerialDate &&
      extent.most < kSerialOf2100) {
    return kDateReason;
  }
  return is_named_as_labels(name) && (name == "cluster" || !extent.is_flag) && extent.least == 0 &&
                 extent.most == std::trunc(extent.most)
             ? "labels of an earlier fit"
             : "";
}

std::string doubt_about_range(std::string_view name, const Extent& extent) {
  if (extent.least < kSerialOf2000 || extent.most >= kSerialOf2040) return "";
  return fmt::format(
      "column '{0}' is clustered as numbers, but they could be a spreadsheet's dates from {1} to "
      "{2}; if so, use --ignore '{0}'",
      name, serial_date_text(extent.least), serial_date_text(extent.most));
}

std::vector<std::string_view> reasons_against_numbers(TableShard& table, Positions columns) {
  if (columns.empty()) return {};
  const std::vector<double> first_row = table.ask(ReadRow{0});
  ScreenNumbers question{{}, table.rows(), table.rows() / kLeastMeanRun};
  for (const std::size_t j : columns) {
    question.columns.push_back({j, least_date(table.head().columns[j].name), first_row[j]});
  }
  const std::vector<NumberFacts> facts = table.ask(question);
  std::vector<std::string_view> reasons;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    reasons.push_back(reason_against(table, question.columns[i], facts[i]));
  }
  return reasons;
}

}  // namespace kentron::data
