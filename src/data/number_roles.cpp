#include "data/number_roles.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "data/dates.hpp"
#include "data/rows.hpp"
#include "data/text_roles.hpp"

namespace kentron::data {
namespace {

/// Fewer numbers than this count up by chance, or are months or the steps of an experiment.
constexpr std::size_t kLeastCounted = 21;
/// Minutes, hours, days and weeks start again sooner than this.
constexpr std::size_t kLeastMeanRun = 61;
/// A day of 1954, as spreadsheets count. Seconds since 1970 are larger still.
constexpr double kLeastSerialDate = 20'000;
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

/// The least that a date can be in a column of this name; infinity if the name suggests no date.
double least_date(std::string_view name) {
  if (ends_in_any(name, {"date", "timestamp"})) return kLeastSerialDate;
  return ends_in_any(name, {"at", "epoch", "time"}) ? kLeastEpochSeconds : HUGE_VAL;
}

class Numbers {
 public:
  Numbers(const MatrixView& cells, std::size_t column) : cells_(cells), column_(column) {}

  /// Whether they count up from 0 or 1, and seldom start again, as in files that were joined.
  [[nodiscard]] bool count_in_long_runs() const {
    if (at(0) != 0 && at(0) != 1) return false;
    std::size_t runs = 1;
    for (std::size_t i = 1; i < cells_.rows; ++i) {
      if (at(i) == at(i - 1) + 1) continue;
      if (at(i) != at(0) || ++runs * kLeastMeanRun > cells_.rows) return false;
    }
    return runs > 1;
  }

  /// A quick test that consecutive numbers pass in any order, and that others soon fail.
  [[nodiscard]] bool span_as_many_as_rows() const {
    const auto span = static_cast<double>(cells_.rows - 1);
    double least = at(0);
    double most = at(0);
    for (std::size_t i = 1; i < cells_.rows; ++i) {
      least = std::min(least, at(i));
      most = std::max(most, at(i));
      if (at(i) == at(0) || at(i) != std::trunc(at(i)) || most - least > span) return false;
    }
    return most - least == span;
  }

  [[nodiscard]] bool are_whole_and_all_different() const {
    if (!all([](double value) { return value == std::trunc(value); })) return false;
    std::vector<double> values(cells_.rows);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = at(i);
    if (!std::is_sorted(values.begin(), values.end())) std::sort(values.begin(), values.end());
    return std::adjacent_find(values.begin(), values.end()) == values.end();
  }

  /// As with texts, so many different codes are identifiers.
  [[nodiscard]] bool are_many_codes() const {
    if (!all([](double value) { return std::isnan(value) || value == std::trunc(value); }))
      return false;
    std::set<double> codes;
    for (std::size_t i = 0; i < cells_.rows && codes.size() <= kMostCategories; ++i) {
      if (!std::isnan(at(i))) codes.insert(at(i));
    }
    return codes.size() > kMostCategories;
  }

  template <class Test>
  [[nodiscard]] bool all(const Test& test) const {
    for (std::size_t i = 0; i < cells_.rows; ++i) {
      if (!test(at(i))) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] double at(std::size_t row) const { return value_at(cells_, row, column_); }

  const MatrixView& cells_;
  std::size_t column_;
};

}  // namespace

std::string_view reason_against_numbers(const MatrixView& cells, std::size_t column,
                                        std::string_view name) {
  const Numbers numbers(cells, column);
  if (numbers.all([least = least_date(name)](double value) {
        return std::isnan(value) || is_packed_date(value) || value >= least;
      })) {
    return kDateReason;
  }
  const bool fills_range = cells.rows >= kLeastCounted && numbers.span_as_many_as_rows();
  const bool is_suspect = fills_range || is_named_as_key(name);
  const bool counts =
      (is_suspect && numbers.are_whole_and_all_different()) || numbers.count_in_long_runs();
  if (counts) return "numbers the rows";
  return is_named_as_code(name) && numbers.are_many_codes() ? kIdentifierReason : "";
}

}  // namespace kentron::data
