#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kentron/palette.hpp"
#include "uses/histogram.hpp"

namespace kentron::uses {

/// Colors for an image that has more than `options.colors`. They include an opaque one and an
/// invisible one if the image does. Some may be equal.
std::vector<Color> fit_palette(const Histogram& histogram, const PaletteOptions& options,
                               const RunOptions& run);

/// For each color the nearest of the palette, which is sorted by alpha. Opaque colors choose only
/// among opaque ones.
std::vector<std::uint8_t> nearest_entries(std::span<const Color> colors,
                                          std::span<const Color> palette, const RunOptions& run);

}  // namespace kentron::uses
