#include "base/exact_total.hpp"

#include <cmath>
#include <cstddef>

namespace kentron {

void ExactTotal::merge(const ExactTotal& other) {
  for (std::size_t i = 0; i < bins_.size(); ++i) bins_[i] += other.bins_[i];
}

double ExactTotal::value() const {
  std::array<std::uint8_t, std::tuple_size_v<decltype(bins_)>> digits{};
  Bin carry = 0;
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    carry += bins_[i];
    digits[i] = static_cast<std::uint8_t>(carry);
    carry >>= kBinBits;
  }
  // The leading 57 bits or more, and a last bit that says whether any follow, round as the whole.
  std::size_t place = digits.size();
  std::uint64_t leading = 0;
  while (place > 0 && leading >> (64 - kBinBits) == 0) {
    leading = leading << kBinBits | digits[--place];
  }
  for (std::size_t i = 0; i < place; ++i) leading |= digits[i] != 0 ? 1 : 0;
  return std::ldexp(static_cast<double>(leading), static_cast<int>(place * kBinBits) - 1074);
}

}  // namespace kentron
