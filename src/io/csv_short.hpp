#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

// Most cells fit in one machine word, and can be read with no loop over their bytes.
// `limit` is the end of the text that holds the cell: nothing is read from there on.

namespace kentron::io {

static_assert(std::endian::native == std::endian::little);

/// The first bytes of the text, at most 8, in the high end of a word. The text is not empty.
inline std::uint64_t word_of(std::string_view text, const char* limit) {
  std::uint64_t word = 0;
  if (limit - text.data() >= 8) [[likely]] {
    std::memcpy(&word, text.data(), 8);
  } else {
    for (std::size_t i = text.size(); i-- > 0;)
      word = word << 8 | static_cast<std::uint8_t>(text[i]);
  }
  return word << (64 - 8 * std::min<std::size_t>(text.size(), 8));
}

/// Reads an optional minus, then at most 8 bytes of digits and one decimal mark. False for any
/// other text, which may still be a number.
inline bool parse_short(std::string_view text, const char* limit, char decimal, double& value) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  if (text.empty() || text[0] > '9') return false;
  const bool negative = text[0] == '-';
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > 8) return false;
  // Each byte becomes its digit, and those before the text are leading zeros.
  std::uint64_t digits = word_of(text, limit) ^ (kOnes * '0' << (64 - 8 * text.size()));
  const std::uint64_t others = ((digits + kOnes * (0x80 - 10)) | digits) & (kOnes * 0x80);
  int places = 0;
  if (others != 0) {
    places = std::countl_zero(others) / 8;
    const bool is_one_mark = (others & (others - 1)) == 0 && text.end()[-1 - places] == decimal;
    if (!is_one_mark || text.size() == 1) return false;
    const std::uint64_t before = (others >> 7) - 1;
    digits = (digits & before) << 8 | (digits & ~before << 8);
  }
  // Neighbors are joined into numbers of two digits, then four, then eight.
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  const auto whole = static_cast<std::uint32_t>(digits * 10000 + (digits >> 32));
  // Both sides of the division are exact, so it rounds as strtod does.
  static constexpr std::array<std::array<double, 8>, 2> kDivisors{
      {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}}};
  value = whole / kDivisors[negative ? 1 : 0][places];
  return true;
}

}  // namespace kentron::io
