#include "io/csv_number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "data/texts.hpp"

namespace kentron::io {
namespace {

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

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// The slower way, for a plus sign, a typeset minus or thousands separators.
[[gnu::cold, gnu::noinline]] bool parse_decorated(std::string_view text, char decimal,
                                                  double& value) {
  const bool negative = skip(text, "-") || skip(text, "\u2212");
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
  return parse_plain(plain.append(text), decimal, value);
}

}  // namespace

// Inlining fast_float here saves a call for each cell, which shows on short numbers.
[[gnu::flatten]] bool parse_number(std::string_view text, char decimal, double& value) {
  // Most text is known by its first letter. No finite number starts with one.
  if (text.empty() || (text[0] >= 'A' && text[0] <= 'z')) return false;
  return (parse_plain(text, decimal, value) || parse_decorated(text, decimal, value)) &&
         std::isfinite(value);
}

bool looks_numeric(std::string_view text) {
  double value = 0;
  return parse_number(text, '.', value) || parse_number(text, ',', value) || is_infinity(text);
}

bool is_infinity(std::string_view text) {
  double value = 0;
  return parse_decorated(text, '.', value) && std::isinf(value);
}

bool is_missing(std::string_view text) { return data::Gaps().among_numbers(text); }

}  // namespace kentron::io
