#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace kentron::io {

/// Removes the first line from `text`, and returns it without its line break.
std::string_view take_line(std::string_view& text);

/// A name or value as ARFF writes it: in quotes if it needs them.
std::string arff_quoted(std::string_view text);

struct ArffToken {
  enum class Kind : std::uint8_t { word, quoted, open_brace, close_brace, end };

  [[nodiscard]] bool is_value() const { return kind == Kind::word || kind == Kind::quoted; }
  [[nodiscard]] bool is_missing() const { return kind == Kind::word && text == "?"; }
  /// Compares in any case.
  [[nodiscard]] bool is_keyword(std::string_view keyword) const;
  /// As a message names it.
  [[nodiscard]] std::string shown() const;

  Kind kind = Kind::end;
  /// With quotes and escapes undone. It lasts until the next token is read.
  std::string_view text;
};

/// Splits one line. Any run of commas and blanks sets tokens apart, and a comment ends the line.
class ArffTokens {
 public:
  explicit ArffTokens(std::string_view line) : at_(line.data()), end_(at_ + line.size()) {}

  /// Skips to the next token, and tells whether there is one.
  bool more() {
    while (at_ < end_ && role(*at_) == Role::separator) ++at_;
    return at_ < end_ && *at_ != '%';
  }

  /// A quote that is not closed is a DataError.
  ArffToken next() {
    using Kind = ArffToken::Kind;
    if (!more()) return {};
    const char* const start = at_++;
    switch (role(*start)) {
      case Role::quote:
        return {Kind::quoted, read_quoted(*start)};
      case Role::mark:
        return {*start == '{' ? Kind::open_brace : Kind::close_brace, {start, at_}};
      default:
        const char* stop = at_;
        while (stop < end_ && role(*stop) <= Role::quote) ++stop;
        at_ = stop;
        return {Kind::word, {start, stop}};
    }
  }

  [[nodiscard]] const char* position() const { return at_; }

 private:
  /// The first two may stand inside a word.
  enum class Role : std::uint8_t { letter, quote, mark, separator };

  static Role role(char byte) { return kRoles[static_cast<unsigned char>(byte)]; }
  std::string_view read_quoted(char quote);

  static const std::array<Role, 256> kRoles;

  const char* at_;
  const char* end_;
  std::string unescaped_;
};

}  // namespace kentron::io
