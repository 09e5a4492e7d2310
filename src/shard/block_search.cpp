#include "shard/block_search.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

namespace kentron {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// How far beyond a row's own center the sketches look, so that its lower bound can last a while.
constexpr float kLookBeyond = 1.02F;
constexpr float kLookJustBeyond = 1.0001F;

/// About how many pairs are listed at a time.
constexpr std::size_t kPairsAtOnce = 1 << 15;

}  // namespace

BlockSearch::BlockSearch(std::size_t block_rows) : room_(block_rows + simd::kPanelRows) {}

std::span<const simd::Move> BlockSearch::run(const Targets& targets, const Block& block) {
  targets_ = &targets;
  block_ = &block;
  slack_ = targets.packed.tilted_by > 0 ? targets.filter.tilted_slack
                                        : targets.filter.slack.with_coarse(block.coarse);
  doubt_count_ = move_count_ = 0;
  panel_.reserve(simd::panel_size(block.packed));
  std::size_t count = block.rows.rows;
  if (targets.bounded) {
    count = simd::screen(block.bounds, count, targets.drifts, active_.data());
  } else {
    std::iota(active_.data(), active_.data() + count, 0);
  }
  const Rows active(active_.data(), count);
  if (targets.bounded && (targets.projection != nullptr || !targets.moved.empty())) {
    tighten_and_search(active);
  } else {
    search(active, targets.all, false);
  }
  settle_doubts();
  return {moves_.data(), move_count_};
}

/// Scores each row against its own center first. If that one is still nearer than any other was,
/// only those that moved can beat it.
void BlockSearch::tighten_and_search(Rows rows) {
  const simd::Bounds bounds = block_->bounds;
  for (std::size_t i = 0; i < rows.size(); ++i) center_[i] = bounds.labels[rows[i]];
  score_against(rows, best_.data());
  bound_best(rows, reach_.data());

  std::uint32_t* against_all = active_.data();
  std::uint32_t* against_moved = against_moved_.data();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    own_[row] = best_[i];
    const float upper = bounds.upper[row] = std::min(bounds.upper[row], reach_[i]);
    const float lower = shrunk(bounds.lower[row], targets_->drifts.longest);
    if (upper < lower) {
      bounds.lower[row] = lower;
      continue;
    }
    const bool still_nearest = upper < bounds.lower[row] && !targets_->moved.empty();
    *against_all = *against_moved = row;
    against_all += still_nearest ? 0 : 1;
    against_moved += still_nearest ? 1 : 0;
  }
  search({against_moved_.data(), against_moved}, targets_->moved, true);
  search({active_.data(), against_all}, targets_->all, true);
}

/// Compares rows with `centers` and, if `scored`, with their own by its score in `own_`.
void BlockSearch::search(Rows rows, Centers centers, bool scored) {
  if (rows.empty()) return;
  const simd::Bounds bounds = block_->bounds;
  const bool partial = centers.size() < targets_->all.size();
  const bool sketched = targets_->projection != nullptr;
  effort.swept += rows.size() * centers.size();
  if (partial || (scored && sketched)) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      center_[i] = bounds.labels[rows[i]];
      // A sweep of whole rows would meet a center that moved a second time.
      const bool swept = !sketched && targets_->drifts.of[center_[i]] > 0;
      best_[i] = std::max(own_[rows[i]], swept ? kFar : -kFar);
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
  if (targets_->packed.tilted_by > 0) {
    // A tie names no center, so its tilt is taken to be the greatest.
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (second_[i] == best_[i]) center_[i] = targets_->most_tilted;
    }
  }
  bound_best(rows, upper);
  simd::lower_bounds(slack_, lower, norm_.data(), rows.size(), lower);
  for (std::size_t i = 0; sketched && i < rows.size(); ++i)
    lower[i] = std::min(lower[i], reach_[i]);
  for (std::size_t i = 0; partial && i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    lower[i] = std::min(lower[i], bounds.lower[row]);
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
  std::uint32_t* doubt = &doubts_[doubt_count_];
  simd::Move* move = &moves_[move_count_];
  for (const std::uint32_t i : Rows(others_.data(), others)) {
    const std::uint32_t row = rows[i];
    if (upper[i] < lower[i]) {
      *move++ = {row, std::exchange(bounds.labels[row], nearest[i]), nearest[i]};
    } else {
      *doubt++ = row;
    }
  }
  doubt_count_ = doubt - doubts_.data();
  move_count_ = move - moves_.data();
}

/// Turns each row's `best_` score into an upper bound on its distance to its `center_`.
void BlockSearch::bound_best(Rows rows, float* upper) {
  const simd::Packed& centers = targets_->packed;
  const float* scores = best_.data();
  if (centers.tilted_by > 0) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      upper[i] = scores[i] +
                 4 * centers.tilted_by * block_->packed.step(rows[i]) * centers.step(center_[i]);
    }
    scores = upper;
  }
  simd::upper_bounds(slack_, scores, norm_.data(), rows.size(), upper);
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
    simd::nearest_two({block_->sketches, rows, targets_->guesses, centers, panel_.data()},
                      {best_.data(), second_.data(), center_.data(), norm_.data()}, false);
    score_against(rows, best_.data());
  }
  bound_best(rows, reach_.data());
  const float beyond = targets_->revisited ? kLookBeyond : kLookJustBeyond;
  for (std::size_t i = 0; i < rows.size(); ++i) reach_[i] *= beyond;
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
  const Centers centers = targets_->all;
  const MatrixView values = block_->lens.some(block_->rows, block_->worker, rows, std::identity());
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
    simd::pair_distances(values, targets_->centers.values.data(), pairs, distances);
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
    const std::int32_t before = std::exchange(bounds.labels[row], center_[i]);
    if (before != center_[i]) moves_[move_count_++] = {row, before, center_[i]};
  }
}

}  // namespace kentron
