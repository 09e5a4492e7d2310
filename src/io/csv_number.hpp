#pragma once

#include <string_view>

namespace kentron::io {

/// Reads the whole text as a finite number with this decimal mark, '.' or ','. Thousands may be
/// set off by the other mark, a space or an apostrophe, in strict groups of three.
bool parse_number(std::string_view text, char decimal, double& value);

/// Whether the text is a number with either decimal mark, or is infinity.
bool looks_numeric(std::string_view text);

bool is_infinity(std::string_view text);

/// Whether the text is empty, or a usual spelling of "missing".
bool is_missing(std::string_view text);

}  // namespace kentron::io
