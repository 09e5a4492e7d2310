#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "io/csv_short.hpp"

namespace kentron::io {

/// A hash table from cells to codes above 0. It is asked once for each cell of text, where
/// std::unordered_map took half of the time. Texts of up to 16 bytes are compared as two words.
class WordCodes {
 public:
  /// `limit` is the end of the text that holds all the cells.
  explicit WordCodes(const char* limit) : limit_(limit) {}

  /// The code of a text that is not empty, or 0 if it has none.
  [[nodiscard]] std::uint32_t find(std::string_view text) const {
    return slots_[place_of(slot_for(text))].code;
  }

  /// The text must have no code yet.
  void add(std::string_view text, std::uint32_t code) {
    if (++size_ * kSlotsPerText > slots_.size()) {
      const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
      for (const Slot& slot : old) {
        if (slot.code != 0) slots_[place_of(slot)] = slot;
      }
    }
    Slot slot = slot_for(text);
    slot.code = code;
    slots_[place_of(slot)] = slot;
  }

 private:
  /// So many that a second probe, which the processor cannot foresee, is rare.
  static constexpr std::size_t kSlotsPerText = 4;

  struct Slot {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::string_view text;
    std::uint32_t code = 0;
  };

  [[nodiscard]] Slot slot_for(std::string_view text) const {
    if (text.size() > 16) return {std::hash<std::string_view>()(text), 0, text};
    std::string_view end = text;
    end.remove_prefix(std::max<std::size_t>(text.size(), 8) - 8);
    return {word_of(text, limit_), word_of(end, limit_), text};
  }

  /// The slot that holds this text, or the free one that would.
  [[nodiscard]] std::size_t place_of(const Slot& key) const {
    constexpr std::uint64_t kMix = 0x9E3779B97F4A7C15;
    const std::size_t last = slots_.size() - 1;
    const std::uint64_t hash = (std::rotl(key.head * kMix, 32) + key.tail) * kMix;
    for (std::size_t i = hash >> std::countl_zero(last);; i = (i + 1) & last) {
      const Slot& slot = slots_[i];
      const bool is_alike =
          slot.head == key.head && slot.tail == key.tail && slot.text.size() == key.text.size();
      if (slot.code == 0 || (is_alike && (key.text.size() <= 16 || slot.text == key.text)))
        return i;
    }
  }

  const char* limit_;
  std::vector<Slot> slots_ = std::vector<Slot>(kSlotsPerText);
  std::size_t size_ = 0;
};

}  // namespace kentron::io
