#include "io/date_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ctime>

#include "io/text.hpp"

namespace kentron::io {
namespace {

constexpr std::size_t kNone = std::string::npos;

/// The strptime conversion for a run of one pattern letter, or null.
const char* conversion_for(char letter, std::size_t run) {
  switch (letter) {
    case 'y':
    case 'Y':
      return run == 2 ? "%y" : "%Y";
    case 'M':
    case 'L':
      return std::array{"%-m", "%m", "%b", "%B"}[std::min<std::size_t>(run, 4) - 1];
    case 'd':
      return run == 1 ? "%-d" : "%d";
    case 'D':
      return "%j";
    case 'E':
      return run < 4 ? "%a" : "%A";
    case 'H':
      return run == 1 ? "%-H" : "%H";
    case 'h':
      return run == 1 ? "%-I" : "%I";
    case 'a':
      return "%p";
    case 'm':
      return "%M";
    case 's':
      return "%S";
    case 'z':
    case 'Z':
    case 'X':
      return "%z";
    default:
      return nullptr;
  }
}

/// strptime knows offsets and "Z", but no names.
void spell_zone_as_offset(std::string& text) {
  const std::size_t name = std::min(text.find("GMT"), text.find("UTC"));
  if (name == kNone) return;
  const bool offset_follows = text[name + 3] == '+' || text[name + 3] == '-';
  text[name + 2] = 'Z';
  text.erase(name, offset_follows ? 3 : 2);
}

}  // namespace

DatePattern::DatePattern(std::string_view pattern) : pattern_(pattern) {
  bool literal = false;
  for (std::size_t run = 0; !pattern.empty(); pattern.remove_prefix(run)) {
    const char letter = pattern[0];
    run = pattern.starts_with("''") ? 2 : 1;
    if (letter == '\'' && run == 1) {
      literal = !literal;
    } else if (literal || std::isalpha(static_cast<unsigned char>(letter)) == 0) {
      format_.append(letter == '%' ? 2 : 1, letter);
    } else {
      run = std::min(pattern.find_first_not_of(letter), pattern.size());
      if (letter == 'S') {
        milliseconds_at_ = format_.size();
      } else if (const char* conversion = conversion_for(letter, run)) {
        format_ += conversion;
        has_zone_ = has_zone_ || conversion[1] == 'z';
      } else {
        throw DataError(fmt::format("the letter '{}' of the date pattern '{}' is not supported",
                                    letter, excerpt(pattern_)));
      }
    }
  }
}

std::optional<double> DatePattern::parse(std::string_view text) const {
  std::string copy(text);
  if (has_zone_) spell_zone_as_offset(copy);
  std::tm time{};
  unsigned milliseconds = 0;
  if (milliseconds_at_ != kNone) {
    const char* first = strptime(copy.c_str(), format_.substr(0, milliseconds_at_).c_str(), &time);
    if (first == nullptr) return std::nullopt;
    const auto digits = std::from_chars(first, copy.c_str() + copy.size(), milliseconds);
    if (digits.ec != std::errc()) return std::nullopt;
    // Digits beyond the third are a finer fraction.
    milliseconds /= std::pow(10, std::max<std::ptrdiff_t>(digits.ptr - first - 3, 0));
    copy.erase(first - copy.c_str(), digits.ptr - first);
  }
  time = {};
  time.tm_year = 70;
  time.tm_mday = 1;
  const char* rest = strptime(copy.c_str(), format_.c_str(), &time);
  // As in Weka, a value may be finer than its pattern: a time, a fraction or a zone may follow.
  if (rest == nullptr || (*rest != '\0' && std::string_view(" T.+-Z").find(*rest) == kNone)) {
    return std::nullopt;
  }
  if (!(std::chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday).ok()) {
    return std::nullopt;
  }
  time.tm_isdst = -1;
  const long offset = time.tm_gmtoff;
  return 1000.0 * (has_zone_ ? timegm(&time) - offset : std::mktime(&time)) + milliseconds;
}

std::string DatePattern::format(double milliseconds) const {
  const auto seconds = static_cast<std::time_t>(std::floor(milliseconds / 1000));
  std::string format = format_;
  if (milliseconds_at_ != kNone) {
    format.insert(milliseconds_at_,
                  fmt::format("{:03}", static_cast<int>(milliseconds - 1000.0 * seconds)));
  }
  std::tm time{};
  localtime_r(&seconds, &time);
  std::string text(5 * format.size() + 1, '\0');  // "%B" can become "September"
  text.resize(std::strftime(text.data(), text.size(), format.c_str(), &time));
  return text;
}

}  // namespace kentron::io
