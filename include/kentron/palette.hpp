#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kentron/errors.hpp"
#include "kentron/options.hpp"

namespace kentron {

/// Alpha runs from 0, invisible, to 255, opaque. The other channels are not multiplied by it.
struct Color {
  [[nodiscard]] bool opaque() const { return alpha == 255; }
  bool operator==(const Color&) const = default;

  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;
};

/// Pixels, row after row with no gaps, in memory that the caller owns.
struct ImageView {
  [[nodiscard]] std::size_t pixels() const { return width * height; }

  const std::uint8_t* samples = nullptr;
  std::size_t width = 0;
  std::size_t height = 0;
  /// 1 is gray, 2 gray and alpha, 3 RGB and 4 RGBA.
  std::size_t channels = 3;
};

struct PaletteOptions {
  /// The most colors to use, from 1 to 256.
  std::int64_t colors = 256;
  /// Whether each pixel's error is passed on to its neighbors (Floyd-Steinberg).
  bool dither = false;
  Effort effort = Effort::automatic;
  std::uint64_t seed = 0;
};

struct PaletteImage {
  /// In decibels; infinite if nothing was lost.
  [[nodiscard]] double psnr() const;

  std::size_t width = 0;
  std::size_t height = 0;
  /// By rising alpha, then from dark to light. Each is in use.
  std::vector<Color> palette{};
  /// For each pixel, the index of its color.
  std::vector<std::uint8_t> indices{};
  /// How many colors the original has. All invisible ones count as one.
  std::size_t original_colors = 0;
  /// The mean squared error of red, green and blue, with both images laid over black and over
  /// white.
  double error = 0;
};

/// Finds a palette of low error. Without dithering, each pixel gets its nearest color, and the
/// lowest index wins a tie. Opaque pixels stay opaque, and invisible ones invisible.
PaletteImage reduce_colors(const ImageView& image, const PaletteOptions& options,
                           const RunOptions& run = {});

/// Throws the OptionError that `reduce_colors` would, before any image is at hand.
void validate(const PaletteOptions& options);

}  // namespace kentron
