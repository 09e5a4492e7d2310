#include "uses/dither.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "uses/color_space.hpp"

namespace kentron::uses {
namespace {

/// Finds the nearest color for one pixel at a time, from a good guess.
class PaletteSearch {
 public:
  explicit PaletteSearch(const std::vector<Color>& palette)
      : palette_(palette), points_(palette.size()), neighbors_(palette.size()) {
    std::ranges::transform(palette, points_.begin(), point_of);
    for (std::size_t i = 0; i < palette.size(); ++i) {
      for (std::size_t j = 0; j < palette.size(); ++j) {
        if (j != i) neighbors_[i].emplace_back(squared_distance(points_[i], points_[j]), j);
      }
      std::ranges::sort(neighbors_[i]);
    }
  }

  [[nodiscard]] std::uint8_t nearest(Color color, std::uint8_t guess, bool only_opaque) const {
    const Point point = point_of(color);
    Entry best{squared_distance(point, points_[guess]), guess};
    // A color that is twice as far from the guess as the pixel is cannot be nearer to the pixel.
    const std::int64_t reach = 4 * best.first;
    for (const auto& [apart, other] : neighbors_[guess]) {
      if (apart >= reach) break;
      if (only_opaque && !palette_[other].opaque()) continue;
      const std::int64_t distance = squared_distance(point, points_[other]);
      // With no branch, since none could be foreseen.
      best.second = distance < best.first ? other : best.second;
      best.first = std::min(best.first, distance);
    }
    return best.second;
  }

 private:
  /// A squared distance, and the index of the color that is so far.
  using Entry = std::pair<std::int64_t, std::uint8_t>;

  const std::vector<Color>& palette_;
  std::vector<Point> points_;
  std::vector<std::vector<Entry>> neighbors_;
};

/// What a pixel owes in each channel, in sixteenths.
using Debt = std::array<int, 4>;

Color with_debt(Color color, const Debt& debt) {
  const auto pay = [](int sample, int owed) {
    return static_cast<std::uint8_t>(std::clamp(sample + ((owed + 8) >> 4), 0, 255));
  };
  return {pay(color.red, debt[0]), pay(color.green, debt[1]), pay(color.blue, debt[2]),
          color.opaque() ? color.alpha : pay(color.alpha, debt[3])};
}

Debt shortfall(Color wanted, Color given) {
  // An error of hue shows only as far as both colors do.
  const int shown = std::min(wanted.alpha, given.alpha);
  const auto gap = [&](int a, int b) { return (a - b) * shown / 255; };
  return {gap(wanted.red, given.red), gap(wanted.green, given.green), gap(wanted.blue, given.blue),
          wanted.alpha - given.alpha};
}

}  // namespace

double dither(Context& context, const ImageView& original, PaletteImage& reduced) {
  const PaletteSearch search(reduced.palette);
  const std::size_t width = original.width;
  // A margin at each end takes what falls off the image.
  std::vector<Debt> here(width + 2);
  std::vector<Debt> below(width + 2);
  double total = 0;
  for (std::size_t y = 0; y < original.height; ++y) {
    context.check_interrupt();
    // Rows run in turn to the right and to the left, so that the error drifts to neither side.
    const bool rightward = y % 2 == 0;
    for (std::size_t step = 0; step < width; ++step) {
      const std::size_t x = rightward ? step : width - 1 - step;
      const Color color = color_at(original, y * width + x);
      if (color == kInvisible) continue;
      const Color wanted = with_debt(color, here[x + 1]);
      std::uint8_t& index = reduced.indices[y * width + x];
      index = search.nearest(wanted, index, color.opaque());
      const Color given = reduced.palette[index];
      total += static_cast<double>(squared_distance(point_of(color), point_of(given)));

      const Debt debt = shortfall(wanted, given);
      const std::size_t ahead = rightward ? x + 2 : x;
      const std::size_t behind = rightward ? x : x + 2;
      for (std::size_t channel = 0; channel < debt.size(); ++channel) {
        here[ahead][channel] += 7 * debt[channel];
        below[behind][channel] += 3 * debt[channel];
        below[x + 1][channel] += 5 * debt[channel];
        below[ahead][channel] += debt[channel];
      }
    }
    here.swap(below);
    std::ranges::fill(below, Debt{});
  }
  return total;
}

}  // namespace kentron::uses
