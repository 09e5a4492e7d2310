#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "base/limbs.hpp"

namespace kentron::data {

/// Multiplying by this is exact, and brings `largest` to just below 1.
inline double shrinking_factor(double largest) {
  return largest > 0 && std::isfinite(largest)
             ? std::ldexp(1.0, std::min(-std::ilogb(largest) - 1, 1000))
             : 1;
}

/// Sums of terms from -1 to 1, whose bits do not depend on the order of adding. Each term is
/// rounded to three limbs, which is 2^-98 for a million terms, and nothing is rounded after that.
class Sums {
 public:
  Sums(std::size_t size, std::size_t terms)
      : size_(size), limbs_(Limbs::for_values({1, 0x1p-200}, terms)), values_(kLimbs * size) {
    limbs_.count = kLimbs;
  }

  /// Adds `term(i)` to each sum i from `first` up to `end`.
  template <class Term>
  void add_each(std::size_t first, std::size_t end, const Term& term) {
    // Copies, which no store can alias, let the loop vectorize.
    const Limbs with_rest{kLimbs + 1, limbs_.cutter, limbs_.step};
    const std::size_t size = size_;
    double* const values = values_.data();
    for (std::size_t i = first; i < end; ++i) {
      with_rest.cut(term(i), [&](int limb, double piece) {
        if (limb < kLimbs) values[limb * size + i] += piece;
      });
    }
  }

  void add(std::size_t i, double term) {
    add_each(i, i + 1, [term](std::size_t) { return term; });
  }
  void add_one(std::size_t i) { values_[i] += 1; }

  void merge(const Sums& other) {
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] += other.values_[i];
  }

  [[nodiscard]] TwoDouble total(std::size_t i) const {
    const TwoDouble sum = limbs_.total(&values_[i], size_);
    return exact_sum(sum.high, sum.low);
  }

 private:
  static constexpr int kLimbs = 3;

  std::size_t size_;
  Limbs limbs_;
  std::vector<double> values_;
};

}  // namespace kentron::data
