#pragma once

#include <algorithm>
#include <array>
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
  static constexpr std::size_t kLanes = 4;

  Sums() = default;
  Sums(std::size_t size, std::size_t terms)
      : size_(size), limbs_(Limbs::for_values({1, 0x1p-200}, terms)), values_(kLimbs * size) {
    limbs_.count = kLimbs;
  }

  /// Adds the terms from `term(0)` to `term(count - 1)` to one sum. `count` is a multiple of
  /// `kLanes`, which are summed side by side so that the loop vectorizes.
  template <class Term>
  void add_all(std::size_t sum, std::size_t count, const Term& term) {
    std::array<std::array<double, kLanes>, kLimbs> lanes{};
    for (std::size_t first = 0; first < count; first += kLanes) {
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        cut(term(first + lane), [&](int limb, double piece) { lanes[limb][lane] += piece; });
      }
    }
    for (int limb = 0; limb < kLimbs; ++limb) {
      for (const double part : lanes[limb]) values_[limb * size_ + sum] += part;
    }
  }

  void add(std::size_t sum, double term) {
    cut(term, [&](int limb, double piece) { values_[limb * size_ + sum] += piece; });
  }
  void add_one(std::size_t sum) { values_[sum] += 1; }

  void merge(const Sums& other) {
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] += other.values_[i];
  }

  [[nodiscard]] TwoDouble total(std::size_t i) const {
    const TwoDouble sum = limbs_.total(&values_[i], size_);
    return exact_sum(sum.high, sum.low);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(size_, limbs_, values_);
  }

 private:
  static constexpr int kLimbs = 3;

  /// What is left after the last limb is dropped.
  template <class Take>
  void cut(double term, const Take& take) const {
    Limbs{kLimbs + 1, limbs_.cutter, limbs_.step}.cut(term, [&](int limb, double piece) {
      if (limb < kLimbs) take(limb, piece);
    });
  }

  std::size_t size_ = 0;
  Limbs limbs_;
  std::vector<double> values_;
};

}  // namespace kentron::data
