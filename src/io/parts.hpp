#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/input.hpp"

namespace kentron::io {

/// The system allows a process only so many mappings.
constexpr std::size_t kMostMappedParts = 1000;

/// The paths, with each folder replaced by the data files below it, in natural order.
std::vector<std::string> list_parts(std::span<const std::string> paths);

/// Of several, those without a byte are left out. Parts that fit one window stay mapped.
std::vector<Part> open_parts(std::span<const std::string> paths, const Memory& memory);

std::size_t total_bytes(std::span<const Part> parts);

}  // namespace kentron::io
