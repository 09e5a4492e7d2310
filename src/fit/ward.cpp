#include "fit/ward.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "fit/lloyd.hpp"
#include "fit/sets.hpp"

namespace kentron {
namespace {

/// Each cluster is considered with this many others, so that no table of all pairs is kept.
constexpr std::size_t kPartners = 3;

struct Merger {
  double price = std::numeric_limits<double>::infinity();
  std::size_t a = 0;
  std::size_t b = 0;
  /// Of both clusters when the price was found. It is out of date if they have grown since.
  double weight = 0;

  /// For a heap with the cheapest on top.
  bool operator<(const Merger& other) const {
    return std::tie(other.price, other.a, other.b) < std::tie(price, a, b);
  }
};

class Merging {
 public:
  Merging(const Space& space, Matrix centers, std::vector<double> weights)
      : space_(space), centers_(std::move(centers)), weights_(std::move(weights)) {}

  /// Merges until there are `k` clusters, or all partners have been merged.
  void merge_partners(Context& context, std::size_t k) {
    std::vector<Merger> heap = cheapest_partners(context);
    std::make_heap(heap.begin(), heap.end());
    Sets sets(size());
    for (std::size_t left = size(); left > k && !heap.empty();) {
      std::pop_heap(heap.begin(), heap.end());
      const std::size_t a = sets.root(heap.back().a);
      const std::size_t b = sets.root(heap.back().b);
      const double weight = weights_[a] + weights_[b];
      if (a != b && weight != heap.back().weight) {
        heap.back() = merger(a, b, space_.squared_move(centers_.row(a), centers_.row(b)));
        std::push_heap(heap.begin(), heap.end());
        continue;
      }
      heap.pop_back();
      if (a == b) continue;
      space_.blend(centers_.row(a), centers_.row(b), weight > 0 ? weights_[b] / weight : 0);
      weights_[a] = weight;
      sets.join(a, b);
      --left;
    }
    Matrix centers(0, centers_.columns);
    std::vector<double> weights;
    for (std::size_t j = 0; j < size(); ++j) {
      if (sets.root(j) != j) continue;
      centers.append(centers_.row(j));
      weights.push_back(weights_[j]);
    }
    centers_ = std::move(centers);
    weights_ = std::move(weights);
  }

  [[nodiscard]] std::size_t size() const { return centers_.rows; }
  Matrix take_centers() { return std::move(centers_); }

 private:
  [[nodiscard]] double cost_of(double squared) const {
    return space_.metric() == Metric::manhattan ? std::sqrt(squared) : squared;
  }

  [[nodiscard]] Merger merger(std::size_t a, std::size_t b, double squared) const {
    const double weight = weights_[a] + weights_[b];
    return {weight > 0 ? weights_[a] * (weights_[b] / weight) * cost_of(squared) : 0, a, b, weight};
  }

  std::vector<Merger> cheapest_partners(Context& context) const {
    std::vector<Merger> mergers(size() * kPartners);
    context.parallel(size(), 8 * size() * (centers_.columns + 16), [&](const Share& share) {
      std::vector<double> squared(size());
      for (std::size_t a = share.first; a < share.end(); ++a) {
        space_.squared_moves(centers_.row(a), centers_, squared.data());
        const std::span cheapest(&mergers[a * kPartners], kPartners);
        for (std::size_t b = 0; b < size(); ++b) {
          // Spares the division: a price is at least half of this.
          const double bound = std::min(weights_[a], weights_[b]) * cost_of(squared[b]);
          if (bound >= 2 * cheapest.back().price || a == b) continue;
          Merger next = merger(a, b, squared[b]);
          for (Merger& kept : cheapest) {
            if (next.price < kept.price) std::swap(next, kept);
          }
        }
      }
    });
    return mergers;
  }

  const Space& space_;
  Matrix centers_;
  std::vector<double> weights_;
};

}  // namespace

Matrix merge_down(Context& context, const Space& space, Matrix centers, std::vector<double> weights,
                  std::size_t k) {
  Merging merging(space, std::move(centers), std::move(weights));
  while (merging.size() > k) merging.merge_partners(context, k);
  return merging.take_centers();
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
