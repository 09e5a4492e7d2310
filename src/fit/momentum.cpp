#include "fit/momentum.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/distance.hpp"
#include "shard/scanner.hpp"

namespace kentron {
namespace {

/// The share of its last move that a center is carried on by.
constexpr double kMostPush = 0.95;

class Momentum {
 public:
  Momentum(Context& context, Shard& shard, const Space& space, const Rules& rules)
      : context_(context),
        shard_(shard),
        space_(space),
        least_shift_(rules.least_shift),
        carried_left_(rules.max_iter - 1 - rules.max_iter / 8),
        placed_(shard.centers()),
        means_(placed_),
        streaks_(placed_.rows) {}

  /// After the centers moved to their means: whether that ends the run.
  bool finished(const Pass& pass) {
    Matrix before = std::exchange(means_, shard_.centers());
    // A jump to another place is no direction to go on in.
    for (const std::size_t j : pass.refilled)
      std::ranges::copy(means_.row(j), before.row(j).begin());
    const bool carries = carried_left_-- > 0;
    std::vector<double> moves(means_.rows);
    context_.parallel(means_.rows, 32 * means_.columns, [&](const Share& share) {
      for (std::size_t j = share.first; j < share.end(); ++j) {
        const std::span<const double> mean = means_.row(j);
        const std::span<const double> last = before.row(j);
        const std::span<double> placed = placed_.row(j);
        moves[j] = space_.squared_move(placed, mean);
        const double onward = InOrder()(mean.size(), [&](std::size_t c) {
          return (mean[c] - placed[c]) * (mean[c] - last[c]);
        });
        double& streak = streaks_[j];
        streak = !carries ? 0 : onward > 0 ? streak + 1 : streak / 2;
        std::ranges::copy(mean, placed.begin());
        const double push = std::min((streak - 0.5) / (streak + 0.5), kMostPush);
        if (push > 0) space_.blend(placed, last, -push);
      }
    });
    if (std::accumulate(moves.begin(), moves.end(), 0.0) <= least_shift_) return true;
    if (carries) shard_.place(placed_.view());
    return false;
  }

 private:
  Context& context_;
  Shard& shard_;
  const Space& space_;
  double least_shift_;
  std::int64_t carried_left_;
  Matrix placed_;
  Matrix means_;
  /// For each center, the moves that kept its direction, halved at each turn.
  std::vector<double> streaks_;
};

}  // namespace

Outcome lloyd_with_momentum(Context& context, Shard& shard, const Space& space,
                            const Rules& rules) {
  if (Scanner::serves(space)) return lloyd(context, shard, space, rules);
  Momentum momentum(context, shard, space, rules);
  Rules carried = rules;
  carried.finished = [&](const Pass& pass) { return momentum.finished(pass); };
  return lloyd(context, shard, space, carried);
}

}  // namespace kentron
