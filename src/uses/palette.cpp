#include "kentron/palette.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "uses/color_space.hpp"
#include "uses/dither.hpp"
#include "uses/histogram.hpp"
#include "uses/palette_fit.hpp"

namespace kentron {
namespace {

constexpr std::int64_t kMostColors = 256;
/// Pixels are counted in 32 bits.
constexpr std::size_t kMostPixels = std::numeric_limits<std::int32_t>::max();

void check(const ImageView& image) {
  if (image.channels < 1 || image.channels > 4) {
    throw DataError(fmt::format("an image has 1 to 4 channels, not {}", image.channels));
  }
  if (image.width == 0 || image.height == 0) throw DataError("the image has no pixels");
  if (image.width > kMostPixels / image.height) {
    throw DataError(fmt::format("the image has {} x {} pixels; the limit is {} in all", image.width,
                                image.height, kMostPixels));
  }
}

auto place_in_palette(Color color) {
  const int brightness = 3 * color.red + 6 * color.green + color.blue;
  return std::tuple(color.alpha, brightness, color.red, color.green);
}

/// Rounding can leave a color that equals another, or that is nearest to no pixel.
void drop_unused(std::vector<Color>& palette, std::vector<std::uint8_t>& indices) {
  std::array<bool, kMostColors> used{};
  for (const std::uint8_t index : indices) used[index] = true;
  std::array<std::uint8_t, kMostColors> new_index{};
  std::size_t kept = 0;
  for (std::size_t j = 0; j < palette.size(); ++j) {
    new_index[j] = kept;
    if (used[j]) palette[kept++] = palette[j];
  }
  if (kept == palette.size()) return;
  palette.resize(kept);
  for (std::uint8_t& index : indices) index = new_index[index];
}

}  // namespace

double PaletteImage::psnr() const {
  return error > 0 ? 10 * std::log10(255 * 255 / error) : std::numeric_limits<double>::infinity();
}

void validate(const PaletteOptions& options) {
  if (options.colors >= 1 && options.colors <= kMostColors) return;
  throw OptionError(fmt::format("the number of colors must be from 1 to {}, not {}", kMostColors,
                                options.colors));
}

PaletteImage reduce_colors(const ImageView& image, const PaletteOptions& options,
                           const RunOptions& run) {
  validate(options);
  validate(run);
  check(image);
  Context context(run);
  const uses::Histogram histogram(context, image);
  const std::vector<Color>& colors = histogram.colors;
  const bool lossless = std::ssize(colors) <= options.colors;

  PaletteImage reduced{
      .width = image.width,
      .height = image.height,
      .palette = lossless ? colors : uses::fit_palette(histogram, options, run),
      .original_colors = colors.size(),
  };
  std::ranges::sort(reduced.palette, {}, place_in_palette);
  std::vector<std::uint8_t> nearest = uses::nearest_entries(colors, reduced.palette, run);
  drop_unused(reduced.palette, nearest);
  reduced.indices = histogram.spread(context, nearest);
  if (lossless) return reduced;

  double total = 0;
  if (options.dither) {
    total = uses::dither(context, image, reduced);
    drop_unused(reduced.palette, reduced.indices);
  } else {
    for (std::size_t i = 0; i < colors.size(); ++i) {
      total += histogram.counts[i] *
               static_cast<double>(uses::squared_distance(
                   uses::point_of(colors[i]), uses::point_of(reduced.palette[nearest[i]])));
    }
  }
  reduced.error = total / (3 * uses::kStep * uses::kStep * static_cast<double>(image.pixels()));
  return reduced;
}

}  // namespace kentron
