#include "uses/color_numbering.hpp"

#include "base/buffer.hpp"

namespace kentron::uses {

void ColorNumbering::grow() {
  const std::vector<Slot> old = std::exchange(slots_, large_vector<Slot>(2 * slots_.size()));
  --shift_;
  // In the order of the old table, the new one is filled from front to back.
  for (const Slot& slot : old) {
    if (slot.number != kFree) find(slot.color) = slot;
  }
}

}  // namespace kentron::uses
