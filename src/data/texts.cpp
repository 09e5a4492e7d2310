#include "data/texts.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace kentron::data {
namespace {

/// Spares most cells the search: the usual spellings of "missing" are short, and are no numbers.
bool could_be_usual(std::string_view text) { return text.size() <= 4 && !is_digit(text.front()); }

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

/// As in 5+ or <10.
bool is_bound(std::string_view word) {
  if (word.ends_with('+')) return number_in(word.substr(0, word.size() - 1)).has_value();
  const std::size_t signs = word.find_first_not_of("<>=");
  return signs > 0 && signs < word.size() && number_in(word.substr(signs));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 4> kBlanks{" ", "\t", "\u00a0", "\u202f"};
  const auto is_visible_ascii = [](char byte) { return static_cast<signed char>(byte) > ' '; };
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t size = text.size();
    for (const std::string_view blank : kBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
    if (text.size() == size) break;
  }
  return text;
}

std::optional<double> number_in(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

bool is_amount(std::string_view text) {
  std::string rest(text);
  for (const std::string_view sign : {"%", "$", "\u20ac", "\u00a3", "\u00a5"}) {
    if (const std::size_t at = rest.find(sign); at != std::string::npos)
      rest.erase(at, sign.size());
  }
  if (rest.find('.') != std::string::npos || rest.size() < text.size()) std::erase(rest, ',');
  return rest.size() < text.size() && number_in(rest);
}

bool is_number_or_amount(std::string_view text) {
  // This spares most words the copy that `is_amount` makes.
  return !text.empty() && !is_letter(text[0]) && (number_in(text) || is_amount(text));
}

std::string text_of(double number) { return fmt::to_string(number == 0 ? 0 : number); }

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte += byte >= 'A' && byte <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

Gaps::Gaps(const NaValues& values) : na(values) {
  for (const std::string& text : values.given) {
    const auto number = number_in(text);
    if (!number) continue;
    numbers_.push_back(*number);
    // As a float32 column holds it. A long integer would round to another that may be in the data.
    const double size = std::abs(*number);
    const bool fits = size > 1e-37 && size <= std::numeric_limits<float>::max();
    if (fits && (size != std::trunc(size) || size >= 1e19))
      numbers_.push_back(static_cast<float>(*number));
  }
}

bool Gaps::among_words(std::string_view text) const {
  constexpr std::array<std::string_view, 11> kUsual{"NA",  "N/A",  "n/a",  "#N/A", "<NA>", "NaN",
                                                    "nan", "NULL", "null", "?",    "\\N"};
  text = trimmed(text);
  if (text.empty() || std::count(na.given.begin(), na.given.end(), text) > 0) return true;
  if (na.usual && could_be_usual(text) && std::count(kUsual.begin(), kUsual.end(), text) > 0)
    return true;
  const auto number = has_numbers() ? number_in(text) : std::nullopt;
  return number && includes(*number);
}

bool Gaps::among_numbers(std::string_view text) const {
  constexpr std::array<std::string_view, 9> kInAnyCase{"NA",   "N/A", "NaN", "-NaN", "null",
                                                       "None", "***", "-",   "."};
  text = trimmed(text);
  const auto matches = [text](std::string_view word) {
    return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
  };
  return among_words(text) || (na.usual && could_be_usual(text) &&
                               std::any_of(kInAnyCase.begin(), kInAnyCase.end(), matches));
}

void Mixture::add_number(double number, std::size_t cells) {
  numbers_.add(cells);
  whole_numbers_ &= number == std::trunc(number);
}

void Mixture::add_word(std::string_view word, std::size_t cells) {
  words_.add(cells);
  only_bounds_ &= is_bound(word);
}

bool Mixture::words_are_strays() const {
  constexpr std::size_t kFew = 20;
  const std::size_t cells = numbers_.cells + words_.cells;
  // Names, of which some happen to be numbers: Golf, Polo, 911.
  const bool names = words_.cells > numbers_.cells && words_.different >= numbers_.different;
  // A few steps, of which some have names: 1, 2, 3+ or 2, 4, more.
  const bool common = words_.cells >= 3 && words_.cells * 20 >= cells;
  const bool steps = numbers_.different <= kFew &&
                     (only_bounds_ || (common && numbers_.cells >= 2 * numbers_.different));
  // Codes, of which some have letters: 113803, PC 17599, A/5 21171.
  const bool varied =
      words_.different > kFew || (words_.different >= 3 && words_.cells * 5 >= cells);
  const bool codes = whole_numbers_ && varied;
  return !names && !steps && !codes;
}

std::string stray_word_fault(std::string_view word, std::string_view column, bool fitting) {
  if (is_amount(word)) {
    return fmt::format("'{:.40}' is an amount held as text; convert the column to numbers", word);
  }
  std::string fault = fmt::format(
      "'{0:.40}' is not a number; correct it, or use --na '{0:.40}' if it means missing", word);
  if (!fitting) return fault;
  return fmt::format("{}, --categorical '{}' if these are labels, or --ignore '{}'", fault, column,
                     column);
}

}  // namespace kentron::data
