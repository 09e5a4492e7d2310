#pragma once

#include <optional>
#include <string_view>

namespace kentron::io {

/// Reads the whole text as a finite number with this decimal mark, '.' or ','. Thousands may be
/// set off by the other mark, a space or an apostrophe, in strict groups of three.
bool parse_number(std::string_view text, char decimal, double& value);

struct Amount {
  double value = 0;
  /// A currency, "%", or nothing.
  std::string_view unit{};
};

/// Reads a number, or what a spreadsheet shows for one: $1,234.50, 12,50 €, 15% for 0.15, (12.50)
/// for -12.5, and $ - for 0.
std::optional<Amount> parse_amount(std::string_view text, char decimal);

/// Whether the text is an amount with either decimal mark, or is infinity.
bool looks_numeric(std::string_view text);

bool is_infinity(std::string_view text);

/// Whether the text is empty, or a usual spelling of "missing".
bool is_missing(std::string_view text);

}  // namespace kentron::io
