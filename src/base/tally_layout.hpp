#pragma once

#include <cstddef>

#include "base/limbs.hpp"
#include "base/portable.hpp"
#include "base/two_double.hpp"

namespace kentron {

/// One cluster's exact sums, as `width()` doubles: each limb of the weighted column sums, then the
/// limbs of the weight, then the number of rows. Tallies of different rows merge by addition.
struct TallyLayout {
  std::size_t columns = 0;
  Limbs values;
  Limbs weights;

  [[nodiscard]] KENTRON_PORTABLE std::size_t weight_at() const { return values.count * columns; }
  [[nodiscard]] KENTRON_PORTABLE std::size_t size_at() const { return weight_at() + weights.count; }
  [[nodiscard]] KENTRON_PORTABLE std::size_t width() const { return size_at() + 1; }

  /// Calls `add(place, amount)` for what one cell brings to the tally, times `sign`.
  template <class Add>
  KENTRON_PORTABLE void add_cell(std::size_t column, double value, double sign,
                                 const Add& add) const {
    values.cut(value * sign, [&](int limb, double piece) { add(limb * columns + column, piece); });
  }

  template <class Add>
  KENTRON_PORTABLE void add_weighted_cell(std::size_t column, double value, double weight,
                                          double sign, const Add& add) const {
    const TwoDouble product = exact_product(value, weight);
    add_cell(column, product.high, sign, add);
    add_cell(column, product.low, sign, add);
  }

  /// As `add_cell`, for the row's weight and its count.
  template <class Add>
  KENTRON_PORTABLE void add_row(double weight, double sign, const Add& add) const {
    weights.cut(weight * sign, [&](int limb, double piece) { add(weight_at() + limb, piece); });
    add(size_at(), sign);
  }

  KENTRON_PORTABLE TwoDouble weight(const double* tally) const {
    return weights.total(tally + weight_at(), 1);
  }

  KENTRON_PORTABLE double mean(const double* tally, std::size_t column, TwoDouble weight) const {
    return quotient(values.total(tally + column, columns), weight);
  }
};

}  // namespace kentron
