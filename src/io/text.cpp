#include "io/text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

namespace kentron::io {
namespace {

bool is_ascii(char byte) { return (byte & 0x80) == 0; }
bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

/// Appends the converted text to `out`, and returns the rest from the first bad byte on.
std::string_view convert(std::string_view text, const std::string& from, const char* to,
                         std::string& out) {
  iconv_t converter = iconv_open(to, from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw OptionError(fmt::format("unknown encoding '{}'; `iconv -l` lists them", from));
  }
  const std::unique_ptr<void, decltype(&iconv_close)> closer(converter, iconv_close);
  char* in = const_cast<char*>(text.data());
  std::size_t left = text.size();
  std::array<char, 16384> block{};
  for (bool more = left > 0; more;) {
    char* end = block.data();
    std::size_t room = block.size();
    more = iconv(converter, &in, &left, &end, &room) == SIZE_MAX && errno == E2BIG;
    out.append(block.data(), end);
  }
  return {in, left};
}

/// The first byte that is not UTF-8 text, or null. Blocks of ASCII are passed over quickly.
const char* find_bad_byte(std::string_view text) {
  std::string scratch;
  while (!text.empty()) {
    std::size_t size = std::min<std::size_t>(text.size(), 65536);
    while (size < text.size() && !is_ascii(text[size])) ++size;
    const std::string_view block = text.substr(0, size);
    char all_bits = 0;
    for (const char byte : block) all_bits |= byte;
    if (!is_ascii(all_bits)) {
      scratch.clear();
      const std::string_view rest = convert(block, "UTF-8", "UTF-32LE", scratch);
      if (!rest.empty()) return rest.data();
    }
    if (const auto zero = block.find('\0'); zero != std::string_view::npos) return &block[zero];
    text.remove_prefix(size);
  }
  return nullptr;
}

}  // namespace

Bytes decode(Bytes bytes, const std::string& encoding) {
  if (!encoding.empty()) {
    std::string text;
    if (!convert(bytes.view, encoding, "UTF-8", text).empty()) {
      throw DataError(fmt::format("line {} is not {} text; check --encoding",
                                  line_of(text, text.data() + text.size()), encoding));
    }
    return Bytes::holding(std::move(text));
  }
  if (const char* bad = find_bad_byte(bytes.view)) {
    throw DataError(
        fmt::format("line {} is not UTF-8 text; name the file's encoding, as in "
                    "--encoding windows-1252 or --encoding utf-16",
                    line_of(bytes.view, bad)));
  }
  return bytes;
}

std::size_t line_of(std::string_view text, const char* place) {
  std::size_t line = 1;
  char previous = 0;
  for (const char byte : text.substr(0, place - text.data())) {
    if (byte == '\r' || (byte == '\n' && previous != '\r')) ++line;
    previous = byte;
  }
  return line;
}

std::string printable(std::string_view text, std::string_view keep) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // terminals obey U+0080 to U+009F too
      out += fmt::format("\\x{:02x}", next);
      ++i;
    } else if ((byte < 0x20 || byte == 0x7F) && keep.find(text[i]) == std::string_view::npos) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += text[i];
    }
  }
  return out;
}

std::size_t count_characters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), starts_character);
}

std::string excerpt(std::string_view text, std::size_t limit) {
  std::size_t characters = 0;
  std::size_t cut = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!starts_character(text[i])) continue;
    if (++characters == limit) cut = i;
    if (characters > limit) return printable(text.substr(0, cut)) + "…";
  }
  return printable(text);
}

}  // namespace kentron::io
