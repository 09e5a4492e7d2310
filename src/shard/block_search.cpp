#include "shard/block_search.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

namespace kentron {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// How far beyond a row's own center the sketches look, so that its lower bound can last a while.
const float kLookBeyond = std::getenv("BEYOND") ? atof(std::getenv("BEYOND")) : 1.02F;

/// About how many pairs are listed at a time.
constexpr std::size_t kPairsAtOnce = 1 << 15;

}  // namespace

BlockSearch::BlockSearch(std::size_t block_rows) : room_(block_rows + simd::kPanelRows) {}

std::span<const simd::Move> BlockSearch::run(const Targets& targets, const Block& block) {
  targets_ = &targets;
  block_ = &block;
  slack_ = targets.packed.tilted_by > 0 ? targets.filter.tilted_slack : targets.filter.slack.with_coarse(block.coarse);
  doubt_count_ = move_count_ = 0;
  panel_.reserve(simd::panel_size(block.packed));
  std::size_t count = block.rows.rows;
  if (targets.bounded) {
    count = simd::screen(block.bounds, count, targets.drifts, active_.data());
  } else {
    std::iota(active_.data(), active_.data() + count, 0);
  }
  const Rows active(active_.data(), count);
  if (targets.bounded && targets.order.tiers().size() > 1) {
    search_in_tiers(active);
  } else {
    search(active, targets.order.tiers().back(), false);
  }
  settle_doubts();
  return {moves_.data(), move_count_};
}

/// Tightens each row's upper bound, and compares it with as few centers as its bounds then allow.
void BlockSearch::search_in_tiers(Rows rows) {
  const simd::Bounds bounds = block_->bounds;
  const auto tiers = targets_->order.tiers();
  for (std::size_t i = 0; i < rows.size(); ++i) center_[i] = bounds.labels[rows[i]];
  score_against(rows, best_.data());
  bound_best(rows, reach_.data());

  std::array<std::size_t, DriftOrder::kMostTiers> counts{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    own_[row] = best_[i];
    bounds.upper[row] = std::min(bounds.upper[row], reach_[i]);
    // Rounded down enough that a margin below it proves the bounds to stay in order.
    const float gap = shrunk(shrunk(bounds.lower[row], 0), grown(bounds.upper[row], 0));
    std::size_t tier = 0;
    for (std::size_t t = 0; t + 1 < tiers.size(); ++t) tier += tiers[t].margin >= gap ? 1 : 0;
    tier_rows_[tier * room_ + counts[tier]++] = row;
  }
  for (const std::uint32_t row : Rows(tier_rows_.data(), counts[0])) {
    bounds.lower[row] = shrunk(bounds.lower[row], tiers[0].drift);
  }
  for (std::size_t t = 1; t < tiers.size(); ++t) {
    search({&tier_rows_[t * room_], counts[t]}, tiers[t], true);
  }
}

/// Compares rows with a tier's centers and, if `scored`, with their own by its score in `own_`.
void BlockSearch::search(Rows rows, const DriftOrder::Tier& tier, bool scored) {
  if (rows.empty()) return;
  const simd::Bounds bounds = block_->bounds;
  const Centers centers = targets_->order.order().first(tier.centers);
  const bool partial = centers.size() < targets_->order.order().size();
  const bool sketched = targets_->projection != nullptr;
  effort.swept += rows.size() * centers.size();
  if (partial || (scored && sketched)) {
    const auto places = targets_->order.places();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      center_[i] = bounds.labels[rows[i]];
      best_[i] = std::max(own_[rows[i]], !sketched && places[center_[i]] < tier.centers ? kFar : 0);
    }
  }
  if (sketched) {
    sweep_sketches(rows, centers, scored);
  } else {
    simd::nearest_two({block_->packed, rows, targets_->packed, centers, panel_.data()},
                      {best_.data(), second_.data(), center_.data(), norm_.data()}, partial);
  }
  float* upper = best_.data();
  float* lower = second_.data();
  bound_best(rows, upper);
  simd::lower_bounds(slack_, lower, norm_.data(), rows.size(), lower);
  for (std::size_t i = 0; sketched && i < rows.size(); ++i)
    lower[i] = std::min(lower[i], reach_[i]);
  for (std::size_t i = 0; partial && i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    lower[i] = std::min(lower[i], shrunk(bounds.lower[row], tier.drift));
    if (center_[i] == bounds.labels[row]) upper[i] = std::min(upper[i], bounds.upper[row]);
  }

  // Most rows are sure of the label that they have, so the others are listed and seen to after.
  const std::int32_t* nearest = center_.data();
  std::uint32_t* others = others_.data();
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    const float most = upper[i];
    const float least = lower[i];
    bounds.upper[row] = most;
    bounds.lower[row] = least;
    *others = i;
    others += static_cast<int>(most >= least) | static_cast<int>(nearest[i] != bounds.labels[row]);
  }
  for (const std::uint32_t i : Rows(others_.data(), others)) {
    doubts_[doubt_count_] = rows[i];
    const bool sure = upper[i] < lower[i];
    doubt_count_ += sure ? 0 : 1;
    relabel(rows[i], sure ? nearest[i] : bounds.labels[rows[i]]);
  }
}

/// Turns each row's `best_` score into an upper bound on its distance to its `center_`.
void BlockSearch::bound_best(Rows rows, float* upper) {
  const simd::Packed& centers = targets_->packed;
  const float* scores = best_.data();
  if (centers.tilted_by > 0) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      upper[i] = scores[i] + 4 * centers.tilted_by * block_->packed.step(rows[i]) * centers.step(center_[i]);
    }
    scores = upper;
  }
  simd::upper_bounds(slack_, scores, norm_.data(), rows.size(), upper);
}

void BlockSearch::relabel(std::uint32_t row, std::int32_t center) {
  const std::int32_t before = std::exchange(block_->bounds.labels[row], center);
  moves_[move_count_] = {row, before, center};
  move_count_ += before != center ? 1 : 0;
}

/// Scores each row against its `center_`, and notes its norm.
void BlockSearch::score_against(Rows rows, float* scores) {
  simd::Pair* pairs = pairs_.reserve(room_);
  for (std::size_t i = 0; i < rows.size(); ++i) pairs[i] = {rows[i], center_[i]};
  simd::pair_scores(block_->packed, targets_->packed, {pairs, rows.size()}, true, scores);
  for (std::size_t i = 0; i < rows.size(); ++i) norm_[i] = block_->packed.norm(rows[i]);
}

/// Calls `take(places, pairs)` on pairs that include all that lie within their row's `reach_`. The
/// two lists are the same, but that one names a row by its place in `rows`.
template <class Take>
void BlockSearch::for_near_pairs(Rows rows, Centers centers, const Take& take) {
  const Projection* projection = targets_->projection;
  simd::score_limits(projection != nullptr ? projection->slack(block_->coarse) : slack_,
                     reach_.data(), norm_.data(), rows.size(), limit_.data());
  simd::Sweep sweep{block_->packed, {}, targets_->packed, centers, panel_.data()};
  if (projection != nullptr) {
    sweep.rows = block_->sketches;
    sweep.centers = targets_->sketches;
  }
  const std::size_t batch = round_up(divide_up(kPairsAtOnce, centers.size()), simd::kPanelRows);
  simd::Pair* placed = placed_pairs_.reserve(std::min(batch, room_) * centers.size());
  for (std::size_t first = 0; first < rows.size(); first += batch) {
    sweep.row_list = rows.subspan(first, std::min(batch, rows.size() - first));
    const std::size_t count = simd::within(sweep, &limit_[first], placed);
    simd::Pair* pairs = pairs_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      placed[i].row += first;
      pairs[i] = {rows[placed[i].row], placed[i].center};
    }
    take(placed, std::span(pairs, count));
  }
}

/// As `simd::nearest_two`, but scores only the centers whose sketch is about as near as the row's
/// own center. All others lie beyond `reach_`.
void BlockSearch::sweep_sketches(Rows rows, Centers centers, bool scored) {
  if (scored) {
    for (std::size_t i = 0; i < rows.size(); ++i) norm_[i] = block_->packed.norm(rows[i]);
  } else {
    simd::nearest_two({block_->sketches, rows, targets_->sketches, centers, panel_.data()},
                      {best_.data(), second_.data(), center_.data(), norm_.data()}, false);
    score_against(rows, best_.data());
  }
  bound_best(rows, reach_.data());
  for (std::size_t i = 0; i < rows.size(); ++i) reach_[i] *= kLookBeyond;
  std::fill_n(second_.data(), rows.size(), kFar);
  for_near_pairs(rows, centers, [&](const simd::Pair* placed, std::span<simd::Pair> pairs) {
    float* scores = scores_.reserve(pairs.size());
    simd::pair_scores(block_->packed, targets_->packed, pairs, false, scores);
    for (std::size_t p = 0; p < pairs.size(); ++p) {
      const auto [i, center] = placed[p];
      // Meeting the first center again after it was beaten changes nothing.
      const float score = center == center_[i] ? kFar : scores[p];
      center_[i] = score < best_[i] ? center : center_[i];
      second_[i] = std::min(second_[i], std::max(best_[i], score));
      best_[i] = std::min(best_[i], score);
    }
  });
}

/// Takes the reference distance to each center that lies within a doubtful row's upper bound.
void BlockSearch::settle_doubts() {
  const Rows rows(doubts_.data(), doubt_count_);
  if (rows.empty()) return;
  const simd::Bounds bounds = block_->bounds;
  const double scale = targets_->filter.frame.scale;
  double* least = least_.data();
  double* next = least + rows.size();
  std::fill_n(least, 2 * rows.size(), std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    reach_[i] = grown(bounds.upper[rows[i]], 0);
    norm_[i] = block_->packed.norm(rows[i]);
  }
  const Centers centers = targets_->order.order();
  effort.swept_again += rows.size() * centers.size();
  for_near_pairs(rows, centers, [&](simd::Pair* placed, std::span<simd::Pair> pairs) {
    if (targets_->projection != nullptr) {
      float* scores = scores_.reserve(pairs.size());
      simd::pair_scores(block_->packed, targets_->packed, pairs, false, scores);
      std::size_t kept = 0;
      for (std::size_t p = 0; p < pairs.size(); ++p) {
        const std::uint32_t i = placed[p].row;
        placed[kept] = placed[p];
        pairs[kept] = pairs[p];
        kept += scores[p] <= slack_.limit(reach_[i], norm_[i]) ? 1 : 0;
      }
      pairs = pairs.first(kept);
    }
    effort.referred += pairs.size();
    double* distances = distances_.reserve(pairs.size());
    simd::pair_distances(block_->rows, targets_->centers.values.data(), pairs, distances);
    for (std::size_t p = 0; p < pairs.size(); ++p) {
      const auto [i, center] = placed[p];
      const double distance = distances[p];
      const bool wins = distance < least[i] || (distance == least[i] && center < center_[i]);
      center_[i] = wins ? center : center_[i];
      next[i] = std::min(next[i], std::max(least[i], distance));
      least[i] = std::min(least[i], distance);
    }
  });
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    bounds.upper[row] = slack_.above(least[i], scale);
    bounds.lower[row] = std::min(slack_.below(next[i], scale), reach_[i]);
    relabel(row, center_[i]);
  }
}

}  // namespace kentron
