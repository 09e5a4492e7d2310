#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include "base/portable.hpp"

namespace kentron {

/// The reference sums run in this many interleaved lanes, so that vectors can follow their order.
constexpr std::size_t kSumLanes = 8;

/// Adds `term(0)` to `term(count - 1)` in the order that every result is defined by: whole groups
/// of eight go into eight lanes, the lanes are folded in halves, and the rest follow one by one.
struct InOrder {
  template <class Term>
  KENTRON_PORTABLE double operator()(std::size_t count, const Term& term) const {
    double sum = 0;
    std::size_t j = 0;
    if (count >= kSumLanes) {
      double lanes[kSumLanes] = {};  // NOLINT(modernize-avoid-c-arrays): also compiled for the GPU
      for (; j + kSumLanes <= count; j += kSumLanes) {
#ifndef __CUDACC__
#pragma GCC unroll 1  // or GCC unrolls this loop and then fails to vectorize it
#endif
        for (std::size_t lane = 0; lane < kSumLanes; ++lane) lanes[lane] += term(j + lane);
      }
      sum = ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
            ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
    }
    for (; j < count; ++j) sum += term(j);
    return sum;
  }
};

/// The reference distance: it alone decides labels. `Sum` adds in the order of `InOrder`.
template <class T, class Sum = InOrder>
KENTRON_PORTABLE double squared_distance(const T* row, const double* center, std::size_t columns,
                                         const Sum& sum = {}) {
  return sum(columns, [=](std::size_t j) {
    const double gap = static_cast<double>(row[j]) - center[j];
    return gap * gap;
  });
}

/// What brings a row to unit length, or 0 if its length is 0, not finite or out of range.
///
/// A row that is as near to unit length as values of type `Stored` come gets exactly 1. Otherwise
/// a center that stands on one row would move off it when normalized again.
template <class Stored, class T, class Sum = InOrder>
KENTRON_PORTABLE double unit_factor(const T* row, std::size_t columns, const Sum& sum = {}) {
  const double squared = sum(columns, [=](std::size_t j) {
    const double value = row[j];
    return value * value;
  });
  if (!(squared > 1e-280 && squared < 1e280)) return 0;
  constexpr double kStoring = 2 * std::numeric_limits<Stored>::epsilon();
  const double summing = 0x1p-55 * static_cast<double>(columns + 128);
  return std::fabs(squared - 1) <= kStoring + summing ? 1 : 1 / std::sqrt(squared);
}

}  // namespace kentron
