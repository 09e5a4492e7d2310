#include "io/csv_number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "data/texts.hpp"

namespace kentron::io {
namespace {

using data::is_digit;

/// Written before or after a number. Of two that begin or end alike, the longer comes first.
constexpr auto kUnits = std::to_array<std::string_view>(
    {"%", "US$", "CA$", "NZ$", "HK$", "A$",  "C$", "R$", "$", "€", "£",
     "¥", "￥",  "₹",   "₩",   "₽", "₺",   "₪",  "₫",  "₱", "฿", "₴",
     "₦", "USD", "EUR", "GBP", "CHF", "kr.", "kr", "zł", "Kč"});

bool parse_plain(std::string_view text, char decimal, double& value) {
  const char* end = text.data() + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, decimal);
  const auto result = fast_float::from_chars_advanced(text.data(), end, value, options);
  return result.ec == std::errc() && result.ptr == end;
}

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool skip_minus(std::string_view& text) { return skip(text, "-") || skip(text, "\u2212"); }

std::size_t leading_digits(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
}

/// The slower way, for a plus sign, a typeset minus or thousands separators. `exponent` is put
/// after the number, which rounds only once.
[[gnu::noinline]] bool parse_decorated(std::string_view text, char decimal, double& value,
                                       std::string_view exponent = {}) {
  const bool negative = skip_minus(text);
  if (!negative) skip(text, "+");
  if (text.starts_with('-')) return false;
  std::string plain = negative ? "-" : "";

  const std::size_t lead = leading_digits(text);
  if (lead >= 1 && lead <= 3 && text[0] != '0') {
    plain += text.substr(0, lead);
    text.remove_prefix(lead);
    for (const char* separator :
         {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
      if (!text.starts_with(separator)) continue;
      while (skip(text, separator)) {
        if (leading_digits(text) != 3) return false;
        plain += text.substr(0, 3);
        text.remove_prefix(3);
      }
      break;
    }
  }
  return parse_plain(plain.append(text).append(exponent), decimal, value);
}

/// Takes a unit off either end of the text, and returns it.
std::string_view take_unit(std::string_view& text) {
  if (text.empty()) return {};
  for (const std::string_view unit : kUnits) {
    // Every word comes here, and this spares it nearly all the comparisons.
    if (unit.front() != text.front() && unit.back() != text.back()) continue;
    if (text.ends_with(unit)) {
      text.remove_suffix(unit.size());
    } else if (!skip(text, unit)) {
      continue;
    }
    text = data::trimmed(text);
    return unit;
  }
  return {};
}

/// Takes off a minus, or the brackets that accountants write for one.
bool take_negation(std::string_view& text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = data::trimmed(text.substr(1, text.size() - 2));
    return true;
  }
  return skip_minus(text);
}

/// A sign may stand outside the unit or inside it: -$5, $-5, ($5) or $(5).
[[gnu::noinline]] std::optional<Amount> parse_formatted(std::string_view text, char decimal) {
  text = data::trimmed(text);
  bool negative = take_negation(text);
  if (!negative) skip(text, "+");
  Amount amount{.unit = take_unit(text)};
  if (!amount.unit.empty() && amount.unit != "%" && text == (negative ? "" : "-")) return amount;
  if (!negative && !amount.unit.empty()) negative = take_negation(text);
  if (text.empty() || !(is_digit(text[0]) || text[0] == decimal) ||
      !parse_decorated(text, decimal, amount.value, amount.unit == "%" ? "e-2" : "") ||
      !std::isfinite(amount.value)) {
    return std::nullopt;
  }
  if (negative) amount.value = -amount.value;
  return amount;
}

}  // namespace

bool parse_number(std::string_view text, char decimal, double& value) {
  return parse_decorated(text, decimal, value) && std::isfinite(value);
}

// Inlining fast_float here saves a call for each cell.
[[gnu::flatten]] std::optional<Amount> parse_amount(std::string_view text, char decimal) {
  if (text.empty()) return std::nullopt;
  double value = 0;
  if (parse_plain(text, decimal, value) && std::isfinite(value)) return Amount{value};
  return parse_formatted(text, decimal);
}

bool looks_numeric(std::string_view text) {
  return parse_amount(text, '.') || parse_amount(text, ',') || is_infinity(text);
}

bool is_infinity(std::string_view text) {
  double value = 0;
  return parse_decorated(text, '.', value) && std::isinf(value);
}

bool is_missing(std::string_view text) { return data::Gaps().among_numbers(text); }

}  // namespace kentron::io
