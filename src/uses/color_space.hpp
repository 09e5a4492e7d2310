#pragma once

// Two colors are as far apart as they look over black and over white, on average. So the fainter a
// pixel is, the less its hue matters, and opaque colors have their plain RGB distance.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "kentron/palette.hpp"

namespace kentron::uses {

inline constexpr Color kInvisible{};

inline Color color_at(const ImageView& image, std::size_t pixel) {
  const std::uint8_t* at = image.samples + pixel * image.channels;
  if (image.channels == 3) return {at[0], at[1], at[2], 255};
  if (image.channels == 1) return {at[0], at[0], at[0], 255};
  const std::uint8_t alpha = at[image.channels - 1];
  if (alpha == 0) return kInvisible;
  return image.channels == 4 ? Color{at[0], at[1], at[2], alpha}
                             : Color{at[0], at[0], at[0], alpha};
}

/// Coordinates in which that distance is Euclidean. They are integers that float32 holds, so
/// distances are exact. Opaque colors differ only in the first three.
using Point = std::array<std::int32_t, 6>;
inline constexpr std::size_t kOpaqueColumns = 3;
/// The length of one step of an opaque color's channel.
inline constexpr double kStep = 2 * 255;

inline Point point_of(Color color) {
  const auto over_gray = [&](int channel) { return color.alpha * (2 * channel - 255); };
  const int cover = 255 * color.alpha;
  return {over_gray(color.red), over_gray(color.green), over_gray(color.blue), cover, cover, cover};
}

inline std::int64_t squared_distance(const Point& a, const Point& b) {
  const auto square = [&](std::size_t j) { return std::int64_t{a[j] - b[j]} * (a[j] - b[j]); };
  return square(0) + square(1) + square(2) + 3 * square(3);
}

inline std::uint8_t nearest_sample(double value) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
}

/// The color of the given alpha that is nearest to `center`.
inline Color color_near(std::span<const double> center, std::uint8_t alpha) {
  if (alpha == 0) return kInvisible;
  const auto channel = [&](std::size_t j) { return nearest_sample((center[j] / alpha + 255) / 2); };
  return {channel(0), channel(1), channel(2), alpha};
}

inline Color color_near(std::span<const double> center) {
  return color_near(center,
                    center.size() == kOpaqueColumns ? 255 : nearest_sample(center.back() / 255));
}

}  // namespace kentron::uses
