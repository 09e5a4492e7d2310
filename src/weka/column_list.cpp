#include "weka/column_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "kentron/errors.hpp"

namespace kentron::weka {

ColumnList::ColumnList(std::string_view flag, std::string_view list) : flag_(flag) {
  const auto number_of = [&](std::string_view word) -> std::size_t {
    if (word == "first") return 1;
    if (word == "last") return 0;
    std::size_t number = 0;
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, number).ptr == end && number > 0) return number;
    throw OptionError(
        fmt::format("{} names columns from 1, or as first and last, not as '{}'", flag, list));
  };
  for (std::string_view rest = list; !rest.empty();) {
    const std::string_view span = rest.substr(0, rest.find_first_of(", "));
    rest.remove_prefix(std::min(span.size() + 1, rest.size()));
    if (span.empty()) continue;
    // With no dash, both ends are the whole span.
    const std::size_t dash = span.find('-');
    spans_.emplace_back(number_of(span.substr(0, dash)), number_of(span.substr(dash + 1)));
  }
}

std::vector<std::size_t> ColumnList::select(std::size_t count, bool inverted) const {
  std::vector<bool> listed(count);
  for (const auto& [from, to] : spans_) {
    const auto [low, high] = std::minmax({from == 0 ? count : from, to == 0 ? count : to});
    if (high > count) {
      throw OptionError(fmt::format("{} names column {}, but the last is {}", flag_, high, count));
    }
    std::fill_n(listed.begin() + (low - 1), high - low + 1, true);
  }
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < count; ++j) {
    if (listed[j] != inverted) columns.push_back(j);
  }
  return columns;
}

}  // namespace kentron::weka
