#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "base/magnitudes.hpp"
#include "base/portable.hpp"
#include "base/two_double.hpp"

namespace kentron {

/// Sums without rounding, so that any order of adding and removing gives the same bits.
///
/// A term is cut at fixed binary places into one piece for each limb. A limb is a double that holds
/// a whole multiple of its unit. The pieces are so short that all the terms together stay below
/// 2^53 units, and so no addition rounds.
struct Limbs {
  int count = 1;
  /// Adding this and taking it away again rounds a term to the first limb's unit.
  double cutter = 0;
  /// The ratio of each limb's unit to the one before.
  double step = 0;

  /// For up to `terms` terms, each the product of one of `values` and one of `factors`.
  static Limbs for_products(const Magnitudes& values, const Magnitudes& factors,
                            std::size_t terms) {
    if (values.largest == 0 || factors.largest == 0) return {};
    const int bits = std::min(53 - static_cast<int>(std::bit_width(terms)), 50);
    const int lowest = std::max(std::ilogb(values.finest) + std::ilogb(factors.finest), -1074);
    const int top = std::ilogb(std::max(values.largest * factors.largest, 0x1p-1074)) + 1;
    const int count = (top - lowest + bits - 1) / bits;
    const int first_unit = std::max(top - bits, -1074 + bits * (count - 1));
    return {count, std::ldexp(1.5, 52 + first_unit), std::ldexp(1.0, -bits)};
  }

  static Limbs for_values(const Magnitudes& values, std::size_t terms) {
    return for_products(values, {1, 1}, terms);
  }

  /// Calls `work` with the count as a constant, or with 0 if it is a rare one.
  template <class Work>
  [[gnu::always_inline]] void with_known_count(const Work& work) const {
    if (count == 1) return work(std::integral_constant<int, 1>());
    if (count == 2) return work(std::integral_constant<int, 2>());
    if (count == 3) return work(std::integral_constant<int, 3>());
    if (count == 4) return work(std::integral_constant<int, 4>());
    if (count == 5) return work(std::integral_constant<int, 5>());
    work(std::integral_constant<int, 0>());
  }

  /// Calls `take(limb, piece)` for each limb. The pieces add up to `term`.
  template <class Take>
  KENTRON_PORTABLE void cut(double term, const Take& take) const {
    double rounder = cutter;
    for (int limb = 0; limb + 1 < count; ++limb) {
      const double piece = (term + rounder) - rounder;
      take(limb, piece);
      term -= piece;
      rounder *= step;
    }
    take(count - 1, term);
  }

  /// The value of limbs that lie `stride` apart.
  KENTRON_PORTABLE TwoDouble total(const double* limbs, std::size_t stride) const {
    TwoDouble sum{limbs[0], 0};
    for (int limb = 1; limb < count; ++limb) sum = plus(sum, limbs[limb * stride]);
    return sum;
  }
};

}  // namespace kentron
