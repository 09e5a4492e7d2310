#include "shard/scan_labeler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/integers.hpp"

namespace kentron {
namespace {

constexpr std::size_t kMostBlockRows = 4096;
constexpr std::size_t kCostsAtOnce = 1 << 14;

}  // namespace

ScanLabeler::ScanLabeler(Context& context, const Memory& memory, const LabelledRows& rows,
                         const Space& space)
    : context_(context),
      memory_(memory),
      rows_(rows),
      space_(space),
      scale_(std::ldexp(1.0, -std::ilogb(std::max(space.survey().reach, 1e-200)))),
      // The floor covers costs that underflow, and the last bits of a sparse center's length.
      slack_({.floor = std::max(0x1p-30, 1e-150 * scale_)}),
      upper_(Paged<float>::allocate(memory, rows.size())),
      lower_(Paged<float>::allocate(memory, rows.size())),
      scratch_(context.workers()) {}

void ScanLabeler::reset(const Matrix& centers) {
  centers_ = &centers;
  if (centers.rows != drifts_.size()) scanner_.emplace(space_, centers.rows);
  drifts_.assign(centers.rows, 1);
  bounded_ = false;
}

void ScanLabeler::follow(std::span<const double> squared_moves) {
  for (std::size_t j = 0; j < squared_moves.size(); ++j) {
    if (squared_moves[j] > 0)
      drifts_[j] = grown(drifts_[j], slack_.above(squared_moves[j], scale_));
  }
}

void ScanLabeler::load_moved_centers() {
  const std::size_t groups = divide_up(drifts_.size(), simd::kScanGroup);
  context_.parallel(groups, 32 * simd::kScanGroup * scanner_->lines(), [&](const Share& share) {
    for (std::size_t group = share.first; group < share.end(); ++group) {
      const auto rest = std::span(drifts_).subspan(group * simd::kScanGroup);
      const auto drifts = rest.first(std::min(rest.size(), simd::kScanGroup));
      if (*std::ranges::max_element(drifts) > 0) scanner_->load(*centers_, group);
    }
  });
}

bool ScanLabeler::label(const OnBlock& on_block) {
  load_moved_centers();
  const simd::Drifts drifts = simd::summarize(drifts_);
  const std::size_t cost = (drifts_.size() + 16) * scanner_->pair_cost();
  const std::size_t further = upper_.paged_bytes() + lower_.paged_bytes();
  rows_.for_each_window(memory_, further, [&](const RowRun& window) {
    const Pinned<float> upper = upper_.pin(window.first, window.size());
    const Pinned<float> lower = lower_.pin(window.first, window.size());
    context_.parallel(window.size(), cost, [&](const Share& share) {
      for (std::size_t first = share.first; first < share.end(); first += kMostBlockRows) {
        const RowRun run = window.slice(first, std::min(kMostBlockRows, share.end() - first));
        on_block(run, share.worker,
                 label_block(run.rows, {run.labels, &upper[first], &lower[first]}, drifts,
                             scratch_[share.worker]));
      }
    });
  });
  std::ranges::fill(drifts_, 0);
  return bounded_ = true;
}

std::span<const simd::Move> ScanLabeler::label_block(const MatrixView& rows,
                                                     const simd::Bounds& bounds,
                                                     const simd::Drifts& drifts, Scratch& scratch) {
  const std::size_t k = drifts_.size();
  const std::size_t stride = round_up(k, simd::kScanGroup);
  const std::size_t batch = std::min(std::max<std::size_t>(kCostsAtOnce / stride, 16), rows.rows);
  std::uint32_t* active = scratch.active.reserve(rows.rows + 1);
  double* costs = scratch.costs.reserve(batch * stride);
  simd::LeastTwo* found = scratch.found.reserve(batch);
  simd::Move* move = scratch.moves.reserve(rows.rows + 1);

  const std::size_t count = bounded_ ? simd::screen(bounds, rows.rows, drifts, active) : rows.rows;
  if (!bounded_) std::iota(active, active + count, 0);
  for (std::size_t first = 0; first < count; first += batch) {
    const std::span list(active + first, std::min(batch, count - first));
    scanner_->run({rows, list, nullptr, costs, stride});
    for (std::size_t i = 0; i < list.size(); ++i) {
      std::fill(costs + i * stride + k, costs + (i + 1) * stride,
                std::numeric_limits<double>::infinity());
    }
    simd::least_two(costs, list.size(), stride, found);
    for (std::size_t i = 0; i < list.size(); ++i) {
      const auto [least, next, center] = found[i];
      const std::uint32_t row = list[i];
      bounds.upper[row] = slack_.above(space_.as_square(least), scale_);
      bounds.lower[row] = std::min(slack_.below(space_.as_square(next), scale_), 1e30F);
      *move = {row, std::exchange(bounds.labels[row], center), center};
      move += move->from != center ? 1 : 0;
    }
  }
  return {scratch.moves.data(), move};
}

void ScanLabeler::measure(const RowRun& run, double* costs) const {
  scanner_->run({run.rows, {}, run.labels, costs});
}

}  // namespace kentron
