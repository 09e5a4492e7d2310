#pragma once

// The median of values that are never at hand together. Each pass weighs them against two pivots
// and samples those between, until so few lie between that the sample is all of them.

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "space/median.hpp"

namespace kentron {

struct Sieve {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  WeightUnits units;
};

/// What a sieve found. That of different values merges.
struct Sifted {
  /// `weights` may be empty, and no value is NaN. Both are overwritten.
  void add(const Sieve& sieve, std::span<double> values, std::span<double> weights,
           std::size_t capacity);
  void merge(Sifted other, std::size_t capacity);

  Balance balance;
  /// All else holds only if the units were those beside this.
  double heaviest = 0;
  /// The number of values between the pivots, and every `stride`th of them.
  std::size_t between = 0;
  std::size_t stride = 1;
  std::vector<double> sample;
  std::vector<double> sample_weights;

 private:
  void thin();
};

/// Moves the pivots from pass to pass. A later search, for values that have changed a little,
/// starts where the last one ended.
class MedianSearch {
 public:
  [[nodiscard]] const Sieve& sieve() const { return sieve_; }

  /// Takes what `sieve()` found. Returns what `median` would, or nothing if it takes another pass.
  std::optional<double> advance(Sifted found, std::size_t capacity);

 private:
  void look_beside(const Sifted& found, bool below);
  void look_between(Sifted& found, double share);
  double finish(double median, const Sifted& found, std::size_t capacity);

  Sieve sieve_;
  /// The median is known to lie within these.
  Sieve bracket_;
  /// The passes of this search in which the median lay outside the pivots.
  int misses_ = 0;
};

}  // namespace kentron
