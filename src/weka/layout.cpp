#include "weka/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/text.hpp"

namespace kentron::weka {
namespace {

std::string with_point(std::string_view digits) {
  return fmt::format("{}{}", digits, digits.find('.') == std::string_view::npos ? ".0" : "");
}

std::string padding(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, length_of(text)), ' ');
}

}  // namespace

std::string java_text(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  if (value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e7)) {
    return with_point(fmt::format("{}", value));
  }
  std::array<char, 32> text{};
  std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
  char* const mark = std::ranges::find(text, 'e');
  return fmt::format("{}E{}", with_point({text.data(), mark}), std::stoi(mark + 1));
}

std::string rounded(double value, int places) {
  if (!std::isfinite(value)) return java_text(value);
  if (places == 0) return fmt::format("{:.0f}", std::round(value));
  std::string text = fmt::format("{:.{}f}", value, places);
  // An exact half ends in 25 or 75, and has been rounded to even: only 25 went towards zero.
  const bool is_half = std::fmod(std::ldexp(std::abs(value), places + 1), 2) == 1;
  if (is_half && text.back() == '2') text.back() = '3';
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::size_t width_for(std::size_t count) {
  return static_cast<std::size_t>(std::log(std::max<std::size_t>(count, 1)) / std::log(10) + 1);
}

std::size_t length_of(std::string_view text) {
  const auto starts_pair = [](unsigned char byte) { return byte >= 0xF0; };
  return io::count_characters(text) + std::ranges::count_if(text, starts_pair);
}

std::string align_left(std::string_view text, std::size_t width) {
  return std::string(text) + padding(text, width);
}

std::string align_right(std::string_view text, std::size_t width) {
  return padding(text, width).append(text);
}

}  // namespace kentron::weka
