#include "io/text.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <tbb/parallel_for.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "data/texts.hpp"

namespace kentron::io {
namespace {

bool is_ascii(char byte) { return (byte & 0x80) == 0; }
bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

PagedBytes convert(const PagedBytes& text, const std::string& from, Spool& spool) {
  iconv_t converter = iconv_open("UTF-8", from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw OptionError(fmt::format("unknown encoding '{}'; `iconv -l` lists them", from));
  }
  const std::unique_ptr<void, decltype(&iconv_close)> closer(converter, iconv_close);
  const Buffer<char> block(kBlockBytes);
  for (std::size_t done = 0; done < text.size();) {
    const Bytes offered = Bytes::of(text, done, done + kBlockBytes / 4);
    char* in = const_cast<char*>(offered.view.data());
    std::size_t left = offered.view.size();
    char* end = block.data();
    std::size_t room = kBlockBytes;
    // It stops before a character that is cut off, has no room, or is bad.
    iconv(converter, &in, &left, &end, &room);
    spool.append({block.data(), end});
    if (left == offered.view.size()) {
      const PagedBytes good = spool.take();
      throw DataError(fmt::format("line {} is not {} text; check --encoding",
                                  line_of(good, good.size()), from));
    }
    done += offered.view.size() - left;
  }
  return spool.take();
}

bool is_all_ascii(std::string_view text) {
  char all_bits = 0;
  for (const char byte : text) all_bits |= byte;
  return is_ascii(all_bits);
}

const utf8proc_uint8_t* as_bytes(const char* text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text);
}

/// The first place from `at` to `end` that holds a zero or is not UTF-8; the text's size if none.
std::size_t find_bad_byte(std::string_view text, std::size_t at, std::size_t end) {
  const std::string_view block = text.substr(at, end - at);
  if (is_all_ascii(block) && block.find('\0') == std::string_view::npos) return text.size();
  while (at < end) {
    utf8proc_int32_t character = 0;
    const bool is_plain = is_ascii(text[at]);
    const auto size =
        is_plain ? 1 : utf8proc_iterate(as_bytes(&text[at]), text.size() - at, &character);
    if (size < 0 || text[at] == '\0') return at;
    at += size;
  }
  return text.size();
}

std::size_t find_bad_byte(std::string_view text) {
  constexpr std::size_t kBlock = 1 << 16;
  const auto start_of = [text](std::size_t block) {
    std::size_t at = std::min(block * kBlock, text.size());
    for (int i = 0; i < 3 && at > 0 && at < text.size() && !starts_character(text[at]); ++i) ++at;
    return at;
  };
  std::vector<std::size_t> found(text.size() / kBlock + 1);
  tbb::parallel_for(std::size_t{0}, found.size(), [&](std::size_t block) {
    found[block] = find_bad_byte(text, start_of(block), start_of(block + 1));
  });
  return *std::min_element(found.begin(), found.end());
}

void require_utf8(const PagedBytes& text, const Memory& memory) {
  constexpr std::size_t kLongestCharacter = 4;
  const std::size_t size = std::max(memory.window_bytes(text.size()), 2 * kLongestCharacter);
  for (std::size_t done = 0; done < text.size();) {
    const Bytes window = Bytes::of(text, done, done + size);
    const std::size_t good = find_bad_byte(window.view);
    const bool may_be_cut = done + size < text.size() && size - good < kLongestCharacter;
    done += good;
    if (good == window.view.size() || may_be_cut) continue;
    throw DataError(fmt::format(
        "line {} {}", line_of(text, done),
        window.view[good] == '\0'
            ? "holds a zero byte, which is not text; if the file is UTF-16, use --encoding utf-16"
            : "is not UTF-8 text; name the file's encoding, as in --encoding windows-1252 or "
              "--encoding utf-16"));
  }
}

std::string normalized(std::string_view text, int options) {
  if (is_all_ascii(text)) return std::string(text);
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map(as_bytes(text.data()), text.size(), &result,
                                 static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE));
  const std::unique_ptr<void, decltype(&std::free)> owner(result, std::free);
  if (size < 0) throw DataError(utf8proc_errmsg(size));
  return std::string(
      data::trimmed({reinterpret_cast<char*>(result), static_cast<std::size_t>(size)}));
}

}  // namespace

std::vector<Part> decode(std::vector<Part> parts, const std::string& encoding,
                         const Memory& memory) {
  Spool spool(memory);
  for (Part& part : parts) {
    about_file(part.name, [&] {
      if (encoding.empty()) return require_utf8(part.bytes, memory);
      part = {part.path, convert(part.bytes, encoding, spool), false, part.name};
    });
  }
  return parts;
}

Bytes decode(const Bytes& bytes, const std::string& encoding) {
  return Bytes::of(decode({{"", bytes.paged()}}, encoding, Memory::unlimited())[0].bytes);
}

std::string composed(std::string_view text) { return normalized(text, UTF8PROC_COMPOSE); }

std::string spelling_key(std::string_view text) {
  return normalized(text, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_IGNORE);
}

std::size_t line_of(std::string_view text, const char* place) {
  return line_of(Bytes{text, {}}.paged(), place - text.data());
}

std::size_t line_of(const PagedBytes& text, std::size_t offset) {
  std::size_t line = 1;
  char previous = 0;
  for_each_block(text, offset, [&](std::string_view block) {
    for (const char byte : block) {
      if (byte == '\r' || (byte == '\n' && previous != '\r')) ++line;
      previous = byte;
    }
  });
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
