#pragma once

#include <cstdint>

#include "base/portable.hpp"

namespace kentron {

/// Output number `counter` of the SplitMix64 stream that starts at `key`. Draws are addressed, not
/// consumed, so they do not depend on who makes them or in which order.
KENTRON_PORTABLE std::uint64_t random_bits(std::uint64_t key, std::uint64_t counter) {
  std::uint64_t bits = key + (counter + 1) * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31);
}

/// Uniform in (0, 1].
KENTRON_PORTABLE double random_fraction(std::uint64_t key, std::uint64_t counter) {
  const auto top_bits = static_cast<std::int64_t>(random_bits(key, counter) >> 11);
  return static_cast<double>(top_bits + 1) * 0x1p-53;
}

/// One stream's draws in order, for serial code.
class Random {
 public:
  explicit Random(std::uint64_t key) : key_(key) {}

  std::uint64_t bits() { return random_bits(key_, drawn_++); }
  double fraction() { return random_fraction(key_, drawn_++); }

 private:
  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace kentron
