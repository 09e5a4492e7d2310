#include "io/arff_header.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ctime>
#include <unordered_set>

#include "io/arff_tokens.hpp"

namespace kentron::io {
namespace {

using Kind = ArffToken::Kind;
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

/// Takes the next line that is not empty or a comment. At the end, that is an empty view.
std::string_view take_statement(std::string_view& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (ArffTokens(line).more()) return line;
  }
  return text;
}

[[noreturn]] void refuse(std::string_view expected, const ArffToken& found) {
  throw DataError(fmt::format("expected {}, but found {}", expected, found.shown()));
}

std::vector<std::string> read_labels(ArffTokens& tokens) {
  std::vector<std::string> labels;
  std::unordered_set<std::string> seen;
  for (ArffToken label = tokens.next(); label.kind != Kind::close_brace; label = tokens.next()) {
    if (!label.is_value()) refuse("a label or '}'", label);
    if (!seen.insert(labels.emplace_back(label.text)).second) {
      throw DataError(fmt::format("the label {} is listed twice", label.shown()));
    }
  }
  if (tokens.more()) refuse("nothing after '}'", tokens.next());
  return labels;
}

void read_attribute(ArffTokens& tokens, ArffHeader& header) {
  const ArffToken name = tokens.next();
  if (!name.is_value()) refuse("the attribute's name", name);
  Column column{std::string(name.text)};
  const ArffToken type = tokens.next();
  if (type.kind == Kind::open_brace) {
    column = {column.name, Column::Type::text, read_labels(tokens), true};
  } else if (type.is_keyword("string")) {
    column.type = Column::Type::text;
  } else if (type.is_keyword("date")) {
    column.type = Column::Type::date;
    header.dates[header.columns.size()] =
        tokens.more() ? DatePattern(tokens.next().text) : DatePattern();
    if (tokens.more()) throw DataError("a date pattern with blanks or commas needs quotes");
  } else if (type.is_keyword("relational")) {
    throw DataError(
        fmt::format("'{}' is relational: its cells are tables, which cannot be clustered",
                    excerpt(column.name)));
  } else if (!type.is_keyword("numeric") && !type.is_keyword("real") &&
             !type.is_keyword("integer")) {  // a range may follow these, and means nothing
    refuse("numeric, real, integer, string, date or {labels}", type);
  }
  header.columns.push_back(std::move(column));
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

bool is_arff(std::string_view text) {
  ArffTokens tokens(take_statement(text));
  return tokens.more() && *tokens.position() == '@' && tokens.next().is_keyword("@relation");
}

ArffHeader read_arff_header(std::string_view text) {
  ArffHeader header;
  std::unordered_set<std::string> names;
  std::string_view rest = text;
  std::string_view line = take_statement(rest);
  about_line(text, line, [&] {
    ArffTokens tokens(line);
    if (const ArffToken first = tokens.next(); !first.is_keyword("@relation")) {
      refuse("@relation", first);
    }
    header.relation = tokens.next().text;
  });
  while (header.data_line.empty()) {
    line = take_statement(rest);
    about_line(text, line, [&] {
      if (line.empty()) throw DataError("the file ends before @data");
      ArffTokens tokens(line);
      const ArffToken keyword = tokens.next();
      if (keyword.is_keyword("@data") && !names.empty()) {
        if (tokens.more()) refuse("nothing after @data", tokens.next());
        header.data_line = line;
        return;
      }
      if (!keyword.is_keyword("@attribute")) {
        refuse(names.empty() ? "@attribute" : "@attribute or @data", keyword);
      }
      read_attribute(tokens, header);
      if (const std::string& name = header.columns.back().name; !names.insert(name).second) {
        throw DataError(fmt::format("there is already an attribute '{}'", excerpt(name)));
      }
    });
  }
  return header;
}

}  // namespace kentron::io
