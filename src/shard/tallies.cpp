#include "shard/tallies.hpp"

#include <algorithm>
#include <utility>

namespace kentron {
namespace {

constexpr std::size_t kMostPrivateBytes = 1 << 20;

}  // namespace

Tallies::Tallies(Context& context, const Space& space, std::size_t k)
    : changed(k, 1), context_(context), space_(space), sums_(size()) {
  context.parallel(size(), 8,
                   [&](const Share& share) { std::fill_n(&sums_[share.first], share.count, 0.0); });
  if (size() * sizeof(double) <= kMostPrivateBytes || k < 2 * context.workers()) {
    privates_.resize(context.workers());
  } else {
    locks_ = std::vector<tbb::spin_mutex>(k);
  }
}

void Tallies::move(std::size_t worker, const MatrixView& rows, const double* weights,
                   std::span<const simd::Move> moves) {
  if (moves.empty()) return;
  if (privates_.empty()) {
    for (const auto [row, from, to] : moves) {
      for (const simd::Move half : {simd::Move{row, from, -1}, simd::Move{row, -1, to}}) {
        const std::int32_t cluster = std::max(half.from, half.to);
        if (cluster < 0) continue;
        const tbb::spin_mutex::scoped_lock lock(locks_[cluster]);
        space_.move_rows(rows, weights, {&half, 1}, sums_.data());
        changed[cluster] = 1;
      }
    }
    return;
  }
  // The first worker needs no copy: the others' sums are added only after the pass.
  Private& own = privates_[worker];
  if (worker > 0 && own.changed.empty()) {
    own = {Buffer<double>(size()), std::vector<std::uint8_t>(changed.size())};
    std::fill_n(own.sums.data(), size(), 0.0);
  }
  space_.move_rows(rows, weights, moves, worker > 0 ? own.sums.data() : sums_.data());
  std::uint8_t* flags = worker > 0 ? own.changed.data() : changed.data();
  for (const simd::Move& move : moves)
    flags[move.to] = flags[move.from < 0 ? move.to : move.from] = 1;
}

void Tallies::gather() {
  const std::size_t width = layout_.width();
  context_.parallel(changed.size(), 8 * width * privates_.size(), [&](const Share& share) {
    for (Private& other : privates_) {
      for (std::size_t j = share.first; j < share.end() && !other.changed.empty(); ++j) {
        if (std::exchange(other.changed[j], 0) == 0) continue;
        changed[j] = 1;
        for (std::size_t i = j * width; i < (j + 1) * width; ++i) {
          sums_[i] += std::exchange(other.sums[i], 0);
        }
      }
    }
  });
}

}  // namespace kentron
