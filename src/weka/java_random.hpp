#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace kentron::weka {

/// The sequence of java.util.Random, which Java's documentation fixes.
class JavaRandom {
 public:
  explicit JavaRandom(std::int32_t seed) : state_(static_cast<std::uint64_t>(seed) ^ kMultiplier) {}

  std::uint64_t bits(int count) {
    state_ = (state_ * kMultiplier + 11) % (std::uint64_t{1} << 48);
    return state_ >> (48 - count);
  }

  /// Below `bound`, which is below 2^31.
  std::size_t below(std::size_t bound) {
    if (std::has_single_bit(bound)) return bound * bits(31) >> 31;
    while (true) {
      const std::uint64_t draw = bits(31);
      if (draw - draw % bound + bound <= std::uint64_t{1} << 31) return draw % bound;
    }
  }

  /// In [0, 1).
  double fraction() {
    const std::uint64_t high = bits(26) << 27;
    return static_cast<double>(high + bits(27)) * 0x1p-53;
  }

 private:
  static constexpr std::uint64_t kMultiplier = 0x5DEECE66D;

  std::uint64_t state_;
};

}  // namespace kentron::weka
