#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace kentron {

/// The exact sum of finite doubles of any size, where `Limbs` needs their range beforehand.
class ExactTotal {
 public:
  void add(double term) {
    const auto bits = std::bit_cast<std::uint64_t>(term);
    const auto exponent = static_cast<unsigned>(bits >> 52) & 0x7FFU;
    const unsigned normal = exponent != 0 ? 1 : 0;
    const std::uint64_t digits = (bits & ((1ULL << 52) - 1)) | std::uint64_t{normal} << 52;
    const unsigned place = exponent - normal;
    const auto shifted = static_cast<std::int64_t>(digits << (place % kBinBits));
    bins_[place / kBinBits] += term < 0 ? -shifted : shifted;
  }

  void merge(const ExactTotal& other);

  /// The nearest double to the sum, which must not be negative.
  [[nodiscard]] double value() const;

 private:
  using Bin = __int128_t;
  static constexpr unsigned kBinBits = 8;

  /// Bin i counts units of 2^(8 i - 1074). The last ones take carries.
  std::array<Bin, 2048 / kBinBits + 16> bins_{};
};

}  // namespace kentron
