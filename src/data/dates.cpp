#include "data/dates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <regex>

#include "data/texts.hpp"

namespace kentron::data {
namespace {

constexpr double kMillisecondsInDay = 86'400'000;

/// Spares other texts the patterns, which are slow and recurse once for each character.
bool could_be_date(std::string_view text) {
  return text.size() <= 48 && text.find_first_of("0123456789") != std::string_view::npos &&
         text.find_first_of("-/.: ") != std::string_view::npos;
}

std::regex date_pattern() {
  const std::string day = "[0-3]?[0-9]";
  const std::string year = "(1[6-9]|2[0-9])[0-9][0-9]";
  const std::string any_year = "(" + year + "|[0-9][0-9])";
  const std::string month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?";
  const std::string weekday = "((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  // Ranges such as 10-19 and versions such as 1.2.10 are not among them.
  const std::string date = fmt::format(
      "{w}({y}[-/.]{d}[-/.]{d}|{d}[-/]{d}[-/]{a}|{d}[.] ?{d}[.] ?{y}|{d}[.][01][0-9][.]{a}"
      "|{d}(st|nd|rd|th|[.])?[- /]?{m}[- /,]*{a}|{m} {d}(st|nd|rd|th)?,? {y}|{m} {y}|{m}-{a}"
      "|{y}-{m}-{d}|{y}[-/](0[1-9]|1[0-2]))",
      fmt::arg("w", weekday), fmt::arg("y", year), fmt::arg("a", any_year), fmt::arg("m", month),
      fmt::arg("d", day));
  const std::string time =
      "[0-2]?[0-9](:[0-5][0-9](:[0-6][0-9]([.,][0-9]+)?)?|[.][0-5][0-9][.][0-5][0-9])"
      "( ?[ap]m)?( ?(z|utc|gmt|[a-z]{1,3}[sd]t))?( ?[-+][0-9:]{2,5})?";
  return std::regex(fmt::format("{0}((t|,? +){1})?|{1}", date, time),
                    std::regex::icase | std::regex::nosubs);
}

std::chrono::year_month_day day_of(int year, int month, int day) {
  return std::chrono::year(year) / month / day;
}

}  // namespace

bool looks_like_date(std::string_view text) {
  if (!could_be_date(text)) return false;
  static const std::regex pattern = date_pattern();
  return std::regex_match(text.begin(), text.end(), pattern);
}

bool is_packed_date(double number) {
  if (number < 1900'01'01 || number > 2100'12'31 || number != std::trunc(number)) return false;
  const auto digits = static_cast<int>(number);
  return day_of(digits / 10000, digits / 100 % 100, digits % 100).ok();
}

std::optional<double> parse_iso_date(std::string_view text) {
  if (!could_be_date(text)) return std::nullopt;
  static const std::regex pattern(
      R"((\d{4})-(\d\d)-(\d\d)(?:[T ]([0-2]\d):([0-5]\d)(?::([0-6]\d(?:\.\d+)?))?)"
      R"((?:Z|([-+])(\d\d):?(\d\d)?)?)?)");
  std::cmatch parts;
  if (!std::regex_match(text.begin(), text.end(), parts, pattern)) return std::nullopt;
  const auto part = [&](int i) { return number_in(parts.str(i)).value_or(0); };
  const auto day =
      day_of(static_cast<int>(part(1)), static_cast<int>(part(2)), static_cast<int>(part(3)));
  if (!day.ok()) return std::nullopt;
  const double zone = (parts[7] == '-' ? -1 : 1) * (part(8) * 60 + part(9));
  const double seconds = (part(4) * 60 + part(5) - zone) * 60 + part(6);
  return std::chrono::sys_days(day).time_since_epoch().count() * kMillisecondsInDay +
         std::round(seconds * 1000);
}

std::string date_text(double milliseconds) {
  const double days = std::clamp(std::floor(milliseconds / kMillisecondsInDay), -1e7, 1e7);
  const std::chrono::year_month_day day(
      std::chrono::sys_days(std::chrono::days(static_cast<int>(days))));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

std::string serial_date_text(double serial) {
  constexpr double kSerialOf1970 = 25'569;
  return date_text((serial - kSerialOf1970) * kMillisecondsInDay);
}

}  // namespace kentron::data
