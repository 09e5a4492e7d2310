#include "simd/orthonormal.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/orthonormal.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

float dot(const float* a, const float* b, std::size_t columns) {
  Floats sums = hn::Zero(df);
  std::size_t j = 0;
  for (; j + kLanes <= columns; j += kLanes) {
    sums = hn::MulAdd(hn::LoadU(df, a + j), hn::LoadU(df, b + j), sums);
  }
  float sum = sum_of_lanes(df, sums);
  for (; j < columns; ++j) sum += a[j] * b[j];
  return sum;
}

}  // namespace

void orthonormalize(float* rows, std::size_t count, std::size_t columns) {
  for (std::size_t i = 0; i < count; ++i) {
    float* row = rows + i * columns;
    const float before = dot(row, row, columns);
    for (const float* earlier = rows; earlier != row; earlier += columns) {
      const float along = dot(row, earlier, columns);
      KENTRON_INDEPENDENT
      for (std::size_t j = 0; j < columns; ++j) row[j] -= along * earlier[j];
    }
    const float after = dot(row, row, columns);
    const float factor = after > 1e-6F * before ? 1 / std::sqrt(after) : 0;
    for (std::size_t j = 0; j < columns; ++j) row[j] *= factor;
  }
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void orthonormalize(float* rows, std::size_t count, std::size_t columns) {
  KENTRON_DISPATCH(orthonormalize, rows, count, columns);
}

}  // namespace kentron::simd
#endif
