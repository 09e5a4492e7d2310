#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kentron/errors.hpp"

namespace kentron {

/// The member of an enumeration whose `names` are in its order. An unknown one is an OptionError.
template <class Choice>
Choice parse_choice(std::string_view option, std::span<const std::string_view> names,
                    std::string_view name) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Choice>(i);
  }
  throw OptionError(
      fmt::format("{} must be '{}', not '{}'", option, fmt::join(names, "' or '"), name));
}

inline void check_at_least(std::string_view option, std::int64_t value, std::int64_t least) {
  if (value >= least) return;
  throw OptionError(fmt::format("{} must be at least {}, not {}", option, least, value));
}

}  // namespace kentron
