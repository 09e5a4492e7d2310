#pragma once

#include "base/portable.hpp"

namespace kentron {

/// The number `high + low`, which has about 106 bits.
struct TwoDouble {
  double high = 0;
  double low = 0;
};

/// Knuth's sum without error.
KENTRON_PORTABLE TwoDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

KENTRON_PORTABLE TwoDouble plus(TwoDouble sum, double term) {
  const TwoDouble next = exact_sum(sum.high, term);
  return {next.high, sum.low + next.low};
}

KENTRON_PORTABLE TwoDouble halves(double value) {
  const double spread = value * (0x1p27 + 1);
  const double high = spread - (spread - value);
  return {high, value - high};
}

/// Dekker's product without error. It needs no fused multiply-add, which not every CPU has.
KENTRON_PORTABLE TwoDouble exact_product(double a, double b) {
  const TwoDouble x = halves(a);
  const TwoDouble y = halves(b);
  const double product = a * b;
  return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

/// The double nearest to `a / b`, unless that lies within 2^-100 of a tie without being one.
KENTRON_PORTABLE double quotient(TwoDouble a, TwoDouble b) {
  const double guess = a.high * (1 / b.high);
  const TwoDouble back = exact_product(guess, b.high);
  const double rest = (((a.high - back.high) - back.low) + a.low) - guess * b.low;
  return guess + rest / b.high;
}

}  // namespace kentron
