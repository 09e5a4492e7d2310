#pragma once

#include <cstddef>
#include <cstdint>

namespace kentron::simd {

constexpr std::size_t kMarkedBytes = 64;

/// A bit for each of the next `kMarkedBytes` bytes, set if it is the delimiter, a quote, CR or LF.
std::uint64_t csv_marks(const char* text, char delimiter);

}  // namespace kentron::simd
