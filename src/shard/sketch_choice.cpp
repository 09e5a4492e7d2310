#include "shard/sketch_choice.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "simd/bounds.hpp"
#include "simd/sweep.hpp"

namespace kentron {
namespace {

constexpr std::array<std::size_t, 9> kWidths{252, 188, 124, 92, 60, 44, 28, 20, 12};
constexpr std::size_t kTrialRows = 128;
constexpr int kRounds = 3;

// Costs for one row, in columns swept against one center.
constexpr double kTileOverhead = 9;
double sweep_cost(std::size_t width, std::size_t k) {
  return static_cast<double>(k) * (static_cast<double>(width) + kTileOverhead);
}
double pair_cost(std::size_t columns) { return 900 + 4 * static_cast<double>(columns); }
double sketching_cost(std::size_t width, std::size_t columns) {
  return static_cast<double>(width) * (static_cast<double>(columns) + 150);
}

/// Some rows and the distances to their nearest centers, on which projections are tried.
class Trial {
 public:
  Trial(Context& context, const RowSource& rows, const Filter& filter, const simd::Packed& centers,
        std::size_t k)
      : context_(context),
        rows_(context, filter.packing, spread_sample(context, rows, kTrialRows).view(),
              filter.frame),
        centers_(centers),
        k_(k),
        slack_(filter.slack),
        panel_(simd::panel_size(centers)) {
    aim(rows_.view(), centers);
  }

  /// How many centers the sketches leave for each row. If `guessed`, a row knows only the center
  /// that is nearest by the sketches.
  double survivors(const Projection& projection, bool guessed) {
    const PackedRows rows(projection.packing(), kTrialRows);
    const PackedRows centers(projection.packing(), k_);
    projection.sketch(rows_.view(), kTrialRows, rows.view());
    context_.parallel(k_, centers_.columns * rows.view().columns, [&](const Share& share) {
      projection.sketch(centers_.from(share.first), share.count, centers.view().from(share.first));
    });
    if (guessed) aim(rows.view(), projection.for_guessing(centers.view(), k_).view());
    std::array<float, kTrialRows> limits{};
    simd::score_limits(projection.slack(0), reach_.data(), norms_.data(), kTrialRows,
                       limits.data());
    const Buffer<simd::Pair> pairs(kTrialRows * center_list_.size());
    const simd::Sweep sweep{rows.view(), row_list_, centers.view(), center_list_, panel_.data()};
    return static_cast<double>(simd::within(sweep, limits.data(), pairs.data())) / kTrialRows;
  }

 private:
  /// Sets each row's reach to its distance from the center that is nearest in the given form.
  void aim(const simd::Packed& rows, const simd::Packed& centers) {
    std::array<float, kTrialRows> second{};
    std::array<std::int32_t, kTrialRows> center{};
    simd::nearest_two({rows, row_list_, centers, center_list_, panel_.data()},
                      {reach_.data(), second.data(), center.data(), norms_.data()}, false);
    std::array<simd::Pair, kTrialRows> pairs{};
    for (const std::uint32_t i : row_list_) pairs[i] = {i, center[i]};
    simd::pair_scores(rows_.view(), centers_, pairs, false, reach_.data());
    simd::upper_bounds(slack_, reach_.data(), norms_.data(), kTrialRows, reach_.data());
  }

  Context& context_;
  PackedRows rows_;
  simd::Packed centers_;
  std::size_t k_;
  Slack slack_;
  Buffer<float> panel_;
  std::vector<std::uint32_t> row_list_ = all_rows(kTrialRows);
  std::vector<std::int32_t> center_list_ = all_centers(k_);
  std::array<float, kTrialRows> reach_{};
  std::array<float, kTrialRows> norms_{};
};

}  // namespace

std::shared_ptr<const Projection> SketchChoice::choose(
    Context& context, const RowSource& rows, const Filter& filter, const simd::Packed& centers,
    std::size_t k, double passes, const std::shared_ptr<const Projection>& current) {
  const std::size_t columns = rows.columns();
  const auto fixed_cost = [&](std::size_t width) {
    const bool made = current && current->packing().columns == width;
    // Rows without bounds are swept twice: once for a guess at their center.
    return sweep_cost(width, k) * (passes > 1 ? 1 : 2) +
           (made ? 0 : sketching_cost(width, columns) / passes);
  };
  double least = 0.8 * sweep_cost(columns, k);
  std::size_t widest = 0;
  for (const std::size_t width : kWidths) {
    // Finding the axes may be in vain, so it must be a small part of the passes.
    const auto axes_cost = static_cast<double>(4000 * width * width + 30'000 * width);
    const bool repays = passes * static_cast<double>(rows.size() * k) > axes_cost;
    if (repays && 1.5 * fixed_cost(width) + 2 * pair_cost(columns) < least)
      widest = std::max(widest, width);
  }
  if (widest == 0 || !filter.packing.narrow || rows.size() < 16 * kTrialRows) return nullptr;
  if (axes_.view().rows + 1 < widest)
    axes_ = principal_axes(context, rows, filter.frame, widest - 1, kRounds);

  Trial trial(context, rows, filter, centers, k);
  std::shared_ptr<const Projection> best;
  // From wide to narrow, until the survivors alone cost too much.
  for (const std::size_t width : kWidths) {
    if (width > widest) continue;
    auto projection = current && current->packing().columns == width
                          ? current
                          : std::make_shared<Projection>(context, axes_.view(), width, filter);
    const double left = trial.survivors(*projection, passes == 1);
    const double cost = fixed_cost(width) + left * pair_cost(columns);
    if (left * pair_cost(columns) > least) break;
    if (cost < least) {
      least = cost;
      best = std::move(projection);
    }
  }
  return best;
}

}  // namespace kentron
