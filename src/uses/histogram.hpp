#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "kentron/palette.hpp"

namespace kentron::uses {

/// An image's distinct colors in the order of their first pixels, and which pixel has which.
class Histogram {
 public:
  Histogram(Context& context, const ImageView& image);

  /// For each pixel, what `by_color` holds for its color.
  std::vector<std::uint8_t> spread(Context& context, std::span<const std::uint8_t> by_color) const;

  std::vector<Color> colors;
  /// How many pixels have each color.
  std::vector<double> counts;

 private:
  std::size_t pixels_;
  /// Each thread numbers the colors of one stripe of pixels by itself.
  std::size_t stripe_size_;
  Buffer<std::uint32_t> numbers_in_stripe_;
  /// For each stripe, from its own numbers to places in `colors`.
  std::vector<std::vector<std::uint32_t>> places_;
};

}  // namespace kentron::uses
