#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kentron::data {

/// Whether the text is a date, a time of day or both, in any usual form.
bool looks_like_date(std::string_view text);

/// Whether the number is a date written as 20240131.
bool is_packed_date(double number);

/// Milliseconds since 1970, from 2024-01-31 with or without a time. Other forms are ambiguous.
std::optional<double> parse_iso_date(std::string_view text);

/// The day in UTC, as 2024-01-31.
std::string date_text(double milliseconds);

/// The same, of a day as spreadsheets count them.
std::string serial_date_text(double serial);

}  // namespace kentron::data
