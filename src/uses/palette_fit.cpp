#include "uses/palette_fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>

#include "base/buffer.hpp"
#include "kentron/kentron.hpp"
#include "uses/color_numbering.hpp"
#include "uses/color_space.hpp"

namespace kentron::uses {
namespace {

constexpr std::int64_t kSettlingPasses = 20;

bool all_opaque(std::span<const Color> colors) {
  return std::ranges::all_of(colors, &Color::opaque);
}

OwnedRows points_of(std::span<const Color> colors, bool opaque) {
  const std::size_t columns = opaque ? kOpaqueColumns : Point().size();
  OwnedRows rows(ElementType::float32, colors.size(), columns);
  auto* values = static_cast<float*>(rows.row(0));
  for (const Color color : colors) values = std::copy_n(point_of(color).begin(), columns, values);
  return rows;
}

/// Colors that are merged where they share a cell of a grid. A cell's point is their mean.
struct Cells {
  [[nodiscard]] MatrixView view() const { return {points.data(), weights.size(), columns}; }

  std::size_t columns = 0;
  std::vector<Color> corners{};
  std::vector<float> points{};
  std::vector<double> weights{};
};

/// Merges the colors that differ only in each channel's lowest bits.
Cells merged(std::span<const Color> colors, const MatrixView& points,
             std::span<const double> weights, int lost_bits) {
  const std::uint32_t mask = 0x01010101U * (0xFFU >> lost_bits << lost_bits);
  ColorNumbering numbering;
  const auto* values = static_cast<const float*>(points.data);
  Cells cells{points.columns};
  std::vector<double> sums;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const std::size_t cell =
        numbering.number_of(std::bit_cast<Color>(std::bit_cast<std::uint32_t>(colors[i]) & mask));
    if (cell == cells.weights.size()) {
      cells.weights.push_back(0);
      sums.resize(sums.size() + cells.columns);
    }
    cells.weights[cell] += weights[i];
    for (std::size_t j = 0; j < cells.columns; ++j) {
      sums[cell * cells.columns + j] += weights[i] * values[i * cells.columns + j];
    }
  }
  cells.corners = numbering.colors();
  for (std::size_t at = 0; at < sums.size(); ++at) {
    cells.points.push_back(std::nearbyint(sums[at] / cells.weights[at / cells.columns]));
  }
  return cells;
}

/// The finest grid that has at most `most` cells in use. A step merges at most 16 cells into one.
Cells coarsened(std::span<const Color> colors, const MatrixView& points,
                std::span<const double> weights, std::size_t most) {
  int lost_bits = colors.size() > 16 * most ? 2 : 1;
  Cells cells = merged(colors, points, weights, lost_bits);
  while (cells.weights.size() > most) {
    cells = merged(cells.corners, cells.view(), cells.weights, ++lost_bits);
  }
  return cells;
}

/// Searches on a grid of the colors where there are many, and lets the centers settle on all.
Fit cluster(std::span<const Color> colors, std::span<const double> weights,
            const PaletteOptions& wanted, const RunOptions& run) {
  const OwnedRows points = points_of(colors, all_opaque(colors));
  const std::int64_t k = wanted.colors;
  FitOptions options{
      .k = k, .effort = wanted.effort, .tol = 0, .seed = wanted.seed, .weights = weights};
  if (wanted.effort == Effort::best) return fit(points.view(), options, run);

  // The search may take about as long as reading and packing the pixels does. So it is longer for
  // an image rich in colors, and where few centers make its passes cheap.
  const auto few_colors = static_cast<std::size_t>(4096 + 96 * k);
  options.max_iter =
      colors.size() > 2 * few_colors ? 150 : std::clamp<std::int64_t>(1600 / k, 20, 150);
  options.restarts = colors.size() > 12 * few_colors ? 3 : 1;
  options.tol = 1e-3 / static_cast<double>(k);
  if (colors.size() <= few_colors) return fit(points.view(), options, run);

  const Cells cells = coarsened(colors, points.view(), weights, few_colors);
  FitOptions on_cells = options;
  on_cells.weights = cells.weights;
  const Matrix start = fit(cells.view(), on_cells, run).model.centers;
  options.start = start.view();
  options.restarts = 1;
  options.max_iter = kSettlingPasses;
  return fit(points.view(), options, run);
}

/// Makes centers opaque where that costs less than sending their opaque pixels to another.
void serve_opaque_pixels(const Histogram& histogram, const Fit& found,
                         std::vector<Color>& palette) {
  std::vector<double> all(palette.size());
  std::vector<double> opaque(palette.size());
  for (std::size_t i = 0; i < histogram.colors.size(); ++i) {
    all[found.labels[i]] += histogram.counts[i];
    if (histogram.colors[i].opaque()) opaque[found.labels[i]] += histogram.counts[i];
  }
  std::vector<std::size_t> order(palette.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t j) { return opaque[j]; });
  for (const std::size_t j : order) {
    if (opaque[j] == 0) break;
    const Color solid = color_near(found.model.centers.row(j), 255);
    const auto cost = [&](Color other) {
      return static_cast<double>(squared_distance(point_of(solid), point_of(other)));
    };
    const double to_change = all[j] * cost(palette[j]);
    const auto is_cheaper = [&](Color other) {
      return other.opaque() && opaque[j] * cost(other) < to_change;
    };
    if (std::ranges::none_of(palette, is_cheaper)) palette[j] = solid;
  }
}

Labels nearest_points(std::span<const Color> colors, std::span<const Color> palette,
                      const RunOptions& run) {
  if (colors.empty()) return {};
  const bool opaque = all_opaque(colors);
  const std::size_t skipped = opaque ? std::ranges::count(palette, false, &Color::opaque) : 0;
  const Model model{widened(points_of(palette.subspan(skipped), opaque).view())};
  Labels labels = predict(model, points_of(colors, opaque).view(), run);
  for (std::int32_t& label : labels) label += static_cast<std::int32_t>(skipped);
  return labels;
}

}  // namespace

std::vector<Color> fit_palette(const Histogram& histogram, const PaletteOptions& options,
                               const RunOptions& run) {
  const std::vector<Color>& colors = histogram.colors;
  std::vector<double> weights = histogram.counts;
  const std::size_t invisible = std::ranges::find(colors, kInvisible) - colors.begin();
  const bool has_invisible = invisible < colors.size();
  if (has_invisible) {
    if (options.colors == 1 && std::ranges::any_of(colors, &Color::opaque)) {
      throw DataError("an image with both opaque and invisible pixels needs at least 2 colors");
    }
    // However many pixels are invisible, they pin one center, which faint ones may share.
    weights[invisible] = 0;
    weights[invisible] = 16 * std::reduce(weights.begin(), weights.end());
  }
  const Fit found = cluster(colors, weights, options, run);
  std::vector<Color> palette(found.model.centers.rows);
  for (std::size_t j = 0; j < palette.size(); ++j)
    palette[j] = color_near(found.model.centers.row(j));
  if (all_opaque(colors)) return palette;

  serve_opaque_pixels(histogram, found, palette);
  if (has_invisible) {
    const std::size_t pinned = found.labels[invisible];
    // Where the two share a center, as with very few opaque pixels, the next center gives way.
    if (std::ranges::count_if(palette, &Color::opaque) == 1 && palette[pinned].opaque()) {
      palette[(pinned + 1) % palette.size()] = *std::ranges::find_if(colors, &Color::opaque);
    }
    palette[pinned] = kInvisible;
  }
  return palette;
}

std::vector<std::uint8_t> nearest_entries(std::span<const Color> colors,
                                          std::span<const Color> palette, const RunOptions& run) {
  std::vector<Color> opaque;
  std::vector<Color> others;
  std::ranges::partition_copy(colors, std::back_inserter(opaque), std::back_inserter(others),
                              &Color::opaque);
  const Labels of_opaque = nearest_points(opaque, palette, run);
  const Labels of_others = nearest_points(others, palette, run);
  std::vector<std::uint8_t> entries(colors.size());
  for (std::size_t i = 0, seen = 0; i < colors.size(); ++i) {
    entries[i] = colors[i].opaque() ? of_opaque[seen++] : of_others[i - seen];
  }
  return entries;
}

}  // namespace kentron::uses
