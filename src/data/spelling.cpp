#include "data/spelling.hpp"

#include <algorithm>
#include <array>

#include "data/texts.hpp"

namespace kentron::data {
namespace {

/// The capitals `first`, `first + step`... up to `last`, and how far on their small letters lie.
struct Capitals {
  unsigned first;
  unsigned last;
  unsigned step;
  unsigned shift;
};

/// Latin, Greek and Cyrillic. The library links nothing that knows Unicode, and the C locale's
/// tables would make results depend on the machine.
constexpr auto kCapitals = std::to_array<Capitals>({{U'À', U'Ö', 1, 32},
                                                    {U'Ø', U'Þ', 1, 32},
                                                    {U'Ā', U'Į', 2, 1},
                                                    {U'Ĺ', U'Ň', 2, 1},
                                                    {U'Ŋ', U'Ŷ', 2, 1},
                                                    {U'Ź', U'Ž', 2, 1},
                                                    {U'Α', U'Ω', 1, 32},
                                                    {U'Ѐ', U'Џ', 1, 80},
                                                    {U'А', U'Я', 1, 32}});

std::string in_small_letters(std::string_view text) {
  std::string small = lower_case(text);
  for (std::size_t i = 0; i + 1 < small.size(); ++i) {
    // All those letters take two bytes in UTF-8.
    if ((small[i] & 0xE0) != 0xC0) continue;
    const unsigned letter = (small[i] & 0x1F) << 6 | (small[i + 1] & 0x3F);
    for (const auto& [first, last, step, shift] : kCapitals) {
      if (letter < first || letter > last || (letter - first) % step != 0) continue;
      small[i] = static_cast<char>(0xC0 | (letter + shift) >> 6);
      small[i + 1] = static_cast<char>(0x80 | ((letter + shift) & 0x3F));
    }
  }
  return small;
}

}  // namespace

std::string category_key(std::string_view text) {
  if (text.size() > 1 && text.ends_with('.') && !text.ends_with("..")) text.remove_suffix(1);
  return in_small_letters(text);
}

std::string name_key(std::string_view name) {
  std::string key = in_small_letters(name);
  std::ranges::replace_if(
      key, [](char byte) { return byte == ' ' || byte == '-' || byte == '.'; }, '_');
  return key;
}

}  // namespace kentron::data
