#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kentron/palette.hpp"

namespace kentron::uses {

/// Numbers colors in the order in which they first come. It is a flat hash table, because
/// std::unordered_map would take longer than the clustering.
class ColorNumbering {
 public:
  std::uint32_t number_of(Color color) {
    Slot& slot = find(color);
    if (slot.number != kFree) return slot.number;
    const auto number = static_cast<std::uint32_t>(colors_.size());
    slot = {color, number};
    colors_.push_back(color);
    if (3 * colors_.size() > slots_.size()) grow();
    return number;
  }

  /// Starts to fetch what `number_of` will need.
  void expect(Color color) const { __builtin_prefetch(&slots_[home(color)]); }

  [[nodiscard]] const std::vector<Color>& colors() const { return colors_; }

 private:
  static constexpr std::uint32_t kFree = ~std::uint32_t{0};
  struct Slot {
    Color color;
    std::uint32_t number = kFree;
  };

  static std::uint32_t bits(Color color) { return std::bit_cast<std::uint32_t>(color); }

  [[nodiscard]] std::size_t home(Color color) const {
    return bits(color) * 0x9E3779B97F4A7C15ULL >> shift_;
  }

  Slot& find(Color color) {
    std::size_t at = home(color);
    while (slots_[at].number != kFree && bits(slots_[at].color) != bits(color)) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return slots_[at];
  }

  void grow();

  int shift_ = 64 - 12;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << (64 - shift_));
  std::vector<Color> colors_;
};

}  // namespace kentron::uses
