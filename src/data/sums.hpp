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

  /// Adds the terms from `term(0)` to `term(count - 1)` to one sum.
  template <class Term>
  void add_all(std::size_t sum, std::size_t count, const Term& term) {
    const double first = limbs_.cutter;
    const double second = first * limbs_.step;
    const double third = second * limbs_.step;
    double high = 0;
    double middle = 0;
    double low = 0;
    // No addition rounds, so the compiler may reorder them.
#pragma omp simd reduction(+ : high, middle, low)
    for (std::size_t i = 0; i < count; ++i) {
      const double whole = term(i);
      const double top = (whole + first) - first;
      const double next = ((whole - top) + second) - second;
      high += top;
      middle += next;
      low += ((whole - top - next) + third) - third;
    }
    values_[sum] += high;
    values_[size_ + sum] += middle;
    values_[2 * size_ + sum] += low;
  }

  void add(std::size_t sum, double term) {
    add_all(sum, 1, [term](std::size_t) { return term; });
  }
  void add_one(std::size_t sum) { values_[sum] += 1; }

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
