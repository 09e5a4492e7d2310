#include "fit/ward.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>

#include "fit/lloyd.hpp"
#include "fit/sets.hpp"

namespace kentron {
namespace {

/// Each cluster is considered with this many of its nearest, so that no table of all pairs is kept.
constexpr std::size_t kPartners = 3;
constexpr double kFar = std::numeric_limits<double>::infinity();

struct Merger {
  double price = kFar;
  std::size_t a = 0;
  std::size_t b = 0;
  /// How many of the first clusters the two held when the price was found.
  std::size_t members = 0;

  /// For a queue with the cheapest on top.
  bool operator<(const Merger& other) const {
    return std::tie(other.price, other.a, other.b) < std::tie(price, a, b);
  }
};

class Merging {
 public:
  Merging(const Space& space, Matrix centers, std::vector<double> weights)
      : space_(space), centers_(std::move(centers)), weights_(std::move(weights)) {}

  Matrix down_to(Context& context, std::size_t k) {
    std::vector<Merger> first(size_ * kPartners);
    context.parallel(size_, 8 * size_ * (centers_.columns + 16), [&](const Share& share) {
      std::vector<double> squared(size_);
      for (std::size_t a = share.first; a < share.end(); ++a)
        std::ranges::copy(partners(a, squared), &first[a * kPartners]);
    });
    std::priority_queue<Merger> queue({}, std::move(first));
    Sets sets(size_);
    std::vector<double> squared(size_);
    for (std::size_t left = size_; left > k;) {
      const Merger top = queue.top();
      queue.pop();
      const std::size_t a = sets.root(top.a);
      const std::size_t b = sets.root(top.b);
      if (a == b) continue;
      if (members_[a] + members_[b] != top.members) {
        queue.push(merger(a, b, space_.squared_move(centers_.row(a), centers_.row(b))));
        continue;
      }
      merge(a, b);
      sets.join(a, b);
      --left;
      // It may have swallowed all its partners.
      if (members_[a] <= kPartners) continue;
      for (const Merger& next : partners(a, squared)) queue.push(next);
      context.check_interrupt();
    }
    Matrix kept(0, centers_.columns);
    for (std::size_t j = 0; j < size_; ++j) {
      if (members_[j] > 0) kept.append(centers_.row(j));
    }
    return kept;
  }

 private:
  [[nodiscard]] Merger merger(std::size_t a, std::size_t b, double squared) const {
    const double weight = weights_[a] + weights_[b];
    const double cost = space_.metric() == Metric::manhattan ? std::sqrt(squared) : squared;
    return {weight > 0 ? weights_[a] * (weights_[b] / weight) * cost : 0, a, b,
            members_[a] + members_[b]};
  }

  /// By distance, since by price every cluster would choose the same few light ones.
  std::array<Merger, kPartners> partners(std::size_t a, std::span<double> squared) const {
    space_.squared_moves(centers_.row(a), centers_, squared.data());
    std::array<std::pair<double, std::size_t>, kPartners> nearest;
    nearest.fill({kFar, a});
    for (std::size_t b = 0; b < size_; ++b) {
      if (squared[b] >= nearest.back().first || b == a || members_[b] == 0) continue;
      std::pair next(squared[b], b);
      for (auto& kept : nearest) {
        if (next < kept) std::swap(next, kept);
      }
    }
    std::array<Merger, kPartners> mergers;
    for (std::size_t i = 0; i < kPartners && nearest[i].second != a; ++i)
      mergers[i] = merger(a, nearest[i].second, nearest[i].first);
    return mergers;
  }

  void merge(std::size_t a, std::size_t b) {
    weights_[a] += weights_[b];
    space_.blend(centers_.row(a), centers_.row(b), weights_[a] > 0 ? weights_[b] / weights_[a] : 0);
    members_[a] += std::exchange(members_[b], 0);
  }

  const Space& space_;
  Matrix centers_;
  std::vector<double> weights_;
  std::size_t size_ = centers_.rows;
  /// How many of the first clusters each holds; 0 once it is merged into another.
  std::vector<std::size_t> members_ = std::vector<std::size_t>(size_, 1);
};

}  // namespace

Matrix merge_down(Context& context, const Space& space, Matrix centers, std::vector<double> weights,
                  std::size_t k) {
  return Merging(space, std::move(centers), std::move(weights)).down_to(context, k);
}

Matrix settle_and_merge(Context& context, Shard& shard, const Space& space, const Matrix& centers,
                        std::size_t k, std::int64_t iterations) {
  shard.place(centers.view());
  Outcome outcome =
      lloyd(context, shard, space, {.max_iter = iterations, .run = 0, .refill = false});
  shard.recenter();
  return merge_down(context, space, shard.centers(), std::move(outcome.last_pass.weights), k);
}

}  // namespace kentron
