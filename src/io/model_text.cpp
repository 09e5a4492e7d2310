#include "io/model_text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <istream>
#include <utility>

namespace kentron::io {
namespace {

constexpr int kMostDepth = 32;

bool looks_whole(const char* begin, const char* end) {
  return std::none_of(begin, end, [](char c) { return c == '.' || c == 'e' || c == 'E'; });
}

/// The parser's input, from which values can be taken before it sees them.
class Text : public std::streambuf {
 public:
  explicit Text(std::string_view text) {
    char* begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
  }

  /// The values of the list that has just opened, if all are fractions; else it takes nothing.
  Json::array_t take_fractions() {
    numbers_.clear();
    const char* at = gptr();
    do {
      const char* begin = skip_blanks(at);
      double& number = numbers_.emplace_back();
      const auto [end, failure] = fast_float::from_chars(begin, egptr(), number);
      if (failure != std::errc() || !std::isfinite(number) || looks_whole(begin, end)) return {};
      at = skip_blanks(end);
      if (at == egptr()) return {};
    } while (*at++ == ',');
    if (*--at != ']') return {};
    setg(eback(), gptr() + (at - gptr()), egptr());
    return {numbers_.begin(), numbers_.end()};
  }

 private:
  const char* skip_blanks(const char* at) const {
    while (at < egptr() && (*at == ' ' || *at == '\n')) ++at;
    return at;
  }

  std::vector<double> numbers_;
};

void write_fraction(double number, fmt::memory_buffer& text) {
  const std::size_t size = text.size();
  text.resize(size + 32);
  char* end = fmt::format_to(&text[size], FMT_COMPILE("{}"), number);
  if (looks_whole(&text[size], end)) end = std::copy_n(".0", 2, end);
  text.resize(end - text.data());
}

void write(const Json& json, std::size_t depth, fmt::memory_buffer& text) {
  const auto write_plain = [&](const Json& value) {
    text.append(value.dump(-1, ' ', /*ensure_ascii=*/true));
  };
  const auto start_line = [&](std::size_t indent) {
    text.push_back('\n');
    for (std::size_t i = 0; i < indent; ++i) text.push_back(' ');
  };
  if (json.is_number_float() && std::isfinite(json.get<double>())) {
    return write_fraction(json.get<double>(), text);
  }
  if (json.is_primitive() || json.empty()) return write_plain(json);
  const bool is_list = json.is_array();
  for (auto at = json.begin(); at != json.end(); ++at) {
    text.push_back(at != json.begin() ? ',' : is_list ? '[' : '{');
    start_line(depth + 1);
    if (!is_list) {
      write_plain(at.key());
      text.append(std::string_view(": "));
    }
    write(*at, depth + 1, text);
  }
  start_line(depth);
  text.push_back(is_list ? ']' : '}');
}

}  // namespace

Json parse_json(std::string_view text) {
  Text input(text);
  Json::array_t taken;
  const auto on_event = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > kMostDepth) throw DataError("the model is damaged: it is nested too deeply");
    if (event == Json::parse_event_t::array_start) taken = input.take_fractions();
    if (event == Json::parse_event_t::array_end && !taken.empty()) value = std::exchange(taken, {});
    return true;
  };
  return Json::parse(std::istream(&input), on_event, /*allow_exceptions=*/false);
}

std::string format_json(const Json& json) {
  fmt::memory_buffer text;
  write(json, 0, text);
  text.push_back('\n');
  return fmt::to_string(text);
}

}  // namespace kentron::io
