#pragma once

#include <cstddef>
#include <memory>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "shard/packed_rows.hpp"
#include "shard/projection.hpp"

namespace kentron {

/// Decides from a sample whether sketches make a pass cheaper, and how wide they should be.
class SketchChoice {
 public:
  /// The cheapest projection for about `passes` more passes, or null for whole rows. The same
  /// pointer as `current` means that the sketches made with it still serve.
  std::shared_ptr<const Projection> choose(Context& context, const RowSource& rows,
                                           const Filter& filter, const simd::Packed& centers,
                                           std::size_t k, double passes,
                                           const std::shared_ptr<const Projection>& current);

 private:
  OwnedRows axes_;
};

}  // namespace kentron
