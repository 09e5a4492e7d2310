#pragma once

#include <cstddef>

#include "base/portable.hpp"

namespace kentron {

KENTRON_PORTABLE constexpr std::size_t divide_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit;
}

KENTRON_PORTABLE constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return divide_up(value, unit) * unit;
}

}  // namespace kentron
