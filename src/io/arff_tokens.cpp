#include "io/arff_tokens.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <charconv>

#include "io/text.hpp"
#include "kentron/errors.hpp"

namespace kentron::io {
namespace {

/// Removes what follows a backslash from `text`, and appends the character that it stands for.
void unescape(std::string_view& text, std::string& out) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  const std::string_view digits = text.substr(0, text[0] <= '3' ? 3 : 2);
  unsigned code = 0;
  const auto octal = std::from_chars(digits.data(), digits.data() + digits.size(), code, 8);
  if (octal.ec == std::errc()) {
    if (code >= 0x80) out += static_cast<char>(0xC0 | code >> 6);  // UTF-8 takes two bytes
    out += static_cast<char>(code >= 0x80 ? 0x80 | (code & 0x3F) : code);
    return text.remove_prefix(octal.ptr - digits.data());
  }
  const std::size_t letter = kLetters.find(text[0]);
  out += letter == std::string_view::npos ? text[0] : kControls[letter];
  text.remove_prefix(1);
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  // A window at a time, so that the search for LF stays short in a file whose lines end in CR.
  constexpr std::size_t kWindow = 512;
  std::size_t length = 0;
  for (bool whole = true; whole;) {
    std::string_view window = text.substr(length, kWindow);
    window = window.substr(0, window.find('\n'));
    window = window.substr(0, window.find('\r'));
    length += window.size();
    whole = window.size() == kWindow;
  }
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return line;
}

std::string arff_quoted(std::string_view text) {
  constexpr std::string_view kEscaped = "'\"\\%\t\n\r";
  constexpr std::string_view kEscapes = "'\"\\%tnr";
  std::string out;
  for (const char byte : text) {
    const std::size_t special = kEscaped.find(byte);
    if (special != std::string_view::npos) out += '\\';
    out += special == std::string_view::npos ? byte : kEscapes[special];
  }
  const bool is_plain =
      !out.empty() && out != "?" && out.find_first_of(" ,{}\\") == std::string::npos;
  return is_plain ? out : "'" + out + "'";
}

bool ArffToken::is_keyword(std::string_view keyword) const {
  return is_value() && text.size() == keyword.size() &&
         strncasecmp(text.data(), keyword.data(), text.size()) == 0;
}

std::string ArffToken::shown() const {
  return kind == Kind::end ? "the end of the line" : fmt::format("'{}'", excerpt(text));
}

constinit const std::array<ArffTokens::Role, 256> ArffTokens::kRoles = [] {
  std::array<Role, 256> roles{};
  std::fill_n(roles.begin(), ' ' + 1, Role::separator);
  roles[','] = Role::separator;
  roles['\''] = roles['"'] = Role::quote;
  roles['{'] = roles['}'] = roles['%'] = Role::mark;
  return roles;
}();

std::string_view ArffTokens::read_quoted(char quote) {
  unescaped_.clear();
  for (std::string_view rest(at_, end_);; unescape(rest, unescaped_)) {
    const std::string_view plain(rest.begin(), std::ranges::find_if(rest, [quote](char byte) {
                                   return byte == quote || byte == '\\';
                                 }));
    rest.remove_prefix(plain.size());
    if (rest.starts_with(quote)) {
      at_ = rest.data() + 1;
      return unescaped_.empty() ? plain : unescaped_.append(plain);
    }
    if (rest.size() < 2) throw DataError("a quote is not closed");
    unescaped_ += plain;
    rest.remove_prefix(1);
  }
}

}  // namespace kentron::io
