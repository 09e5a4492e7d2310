#include "kentron/palette.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace kentron {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

ImageView view_of(const std::vector<Color>& pixels, std::size_t width) {
  return {reinterpret_cast<const std::uint8_t*>(pixels.data()), width, pixels.size() / width, 4};
}

/// Random colors; of every `period` pixels one is invisible and one translucent.
std::vector<Color> noise(std::size_t count, std::size_t period) {
  std::mt19937 random(7);
  const auto sample = [&] { return static_cast<std::uint8_t>(random()); };
  std::vector<Color> pixels(count);
  for (std::size_t i = 0; i < count; ++i) {
    pixels[i] = {sample(), sample(), sample(), 255};
    if (i % period == period - 1) pixels[i].alpha = 0;
    if (i % period == period - 2) pixels[i].alpha = sample();
  }
  return pixels;
}

/// The squared differences over black and over white, in 255ths of a step.
std::int64_t difference(Color a, Color b) {
  std::int64_t sum = 0;
  for (const int back : {0, 255}) {
    for (const auto channel : {&Color::red, &Color::green, &Color::blue}) {
      const auto shown = [&](Color c) { return c.*channel * c.alpha + back * (255 - c.alpha); };
      sum += std::int64_t{shown(a) - shown(b)} * (shown(a) - shown(b));
    }
  }
  return sum;
}

TEST(Palette, EachPixelGetsItsNearestColorAndTheErrorIsTheirs) {
  for (const std::size_t period : {4, 100'000}) {
    const std::vector<Color> pixels = noise(6000, period);
    const PaletteImage reduced = reduce_colors(view_of(pixels, 100), {.colors = 24});
    ASSERT_EQ(reduced.palette.size(), 24);
    double total = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const auto cost = [&](Color color) {
        return std::pair(pixels[i].opaque() && !color.opaque(), difference(pixels[i], color));
      };
      const auto nearest = std::ranges::min_element(reduced.palette, {}, cost);
      ASSERT_EQ(reduced.indices[i], nearest - reduced.palette.begin()) << i;
      total += static_cast<double>(cost(*nearest).second);
    }
    EXPECT_NEAR(reduced.error, total / (6.0 * 255 * 255 * pixels.size()), 1e-9);
  }
}

TEST(Palette, OpaqueAndInvisiblePixelsStaySo) {
  std::vector<Color> one_opaque(5000, {90, 90, 90, 120});
  one_opaque[0].alpha = 0;
  one_opaque[1].alpha = 255;
  for (const std::vector<Color>& pixels : {noise(3000, 3), one_opaque}) {
    for (const PaletteOptions options : {PaletteOptions{2}, {2, true}, {5}, {40, true}}) {
      const PaletteImage reduced = reduce_colors(view_of(pixels, 50), options);
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (pixels[i].alpha != 0 && !pixels[i].opaque()) continue;
        ASSERT_EQ(reduced.palette[reduced.indices[i]].alpha, pixels[i].alpha) << i;
      }
    }
  }
}

TEST(Palette, InvisiblePixelsCostNothing) {
  std::vector<Color> pixels = noise(2000, 4);
  const PaletteImage before = reduce_colors(view_of(pixels, 100), {.colors = 16});
  for (Color hidden : noise(8000, 4)) {
    hidden.alpha = 0;
    pixels.push_back(hidden);
  }
  EXPECT_EQ(reduce_colors(view_of(pixels, 100), {.colors = 16}).palette, before.palette);
}

TEST(Palette, FewColorsAreKept) {
  const std::vector<Color> pixels{{1, 2, 3, 255}, {1, 2, 4, 255}, {9, 9, 9, 1}, {9, 9, 8, 1}};
  const PaletteImage reduced = reduce_colors(view_of(pixels, 2), {.colors = 4, .dither = true});
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    EXPECT_EQ(reduced.palette[reduced.indices[i]], pixels[i]);
  }
  EXPECT_TRUE(std::isinf(reduced.psnr()));
}

TEST(Palette, ThreadsChangeNothing) {
  std::vector<Color> pixels = noise(300'000, 5);
  for (Color& pixel : pixels) pixel.red &= 0xC0;
  const PaletteImage one = reduce_colors(view_of(pixels, 1000), {.colors = 8}, {.threads = 1});
  const PaletteImage many = reduce_colors(view_of(pixels, 1000), {.colors = 8}, {.threads = 4});
  EXPECT_EQ(one.original_colors, many.original_colors);
  EXPECT_EQ(one.palette, many.palette);
  EXPECT_TRUE(one.indices == many.indices);
  EXPECT_EQ(one.error, many.error);
}

TEST(Palette, RefusesWhatCannotBeDone) {
  const std::vector<Color> pixels = noise(12, 3);
  const auto refuses = [](const ImageView& image, std::int64_t colors, const char* words) {
    const auto reduce = [&] { reduce_colors(image, {colors}); };
    EXPECT_THAT(reduce, ThrowsMessage<Error>(HasSubstr(words)));
  };
  refuses(view_of(pixels, 4), 0, "from 1 to 256");
  refuses(view_of(pixels, 4), 257, "from 1 to 256");
  refuses(view_of(pixels, 4), 1, "at least 2 colors");
  refuses({nullptr, 0, 5, 3}, 8, "no pixels");
  refuses({nullptr, 2, 2, 5}, 8, "1 to 4 channels");
  refuses({nullptr, std::size_t{1} << 40, std::size_t{1} << 40, 3}, 8, "the limit");
}

}  // namespace
}  // namespace kentron
