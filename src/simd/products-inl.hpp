// The float64 matrix product's inner loop. Included once for each Highway target.
#if defined(KENTRON_SIMD_PRODUCTS) == defined(HWY_TARGET_TOGGLE)
#ifdef KENTRON_SIMD_PRODUCTS
#undef KENTRON_SIMD_PRODUCTS
#else
#define KENTRON_SIMD_PRODUCTS
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/two_double.hpp"
#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<double> dd;
using Doubles = hn::Vec<decltype(dd)>;
constexpr std::size_t kWidth = hn::MaxLanes(dd);

// A tile of sums fills three quarters of the registers.
constexpr std::size_t kTileRows = 6;
constexpr std::size_t kTileVectors = kWidth == 8 ? 4 : 2;
constexpr std::size_t kPanel = kTileVectors * kWidth;
/// So many columns of a panel stay in the first cache while a block of rows passes.
constexpr std::size_t kStretch = 3072 / kPanel;

/// a b + c, rounded once. Without fusing, most CPUs would reach half the speed of a BLAS.
HWY_INLINE Doubles fused(Doubles a, Doubles b, Doubles c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  // The same bits from exact pieces, whose small ones are added with rounding to odd (Boldo and
  // Melquiond). Where the CPU cannot fuse, std::fma is far slower.
  const auto one_lane = [](double x, double y, double z) {
    if (std::abs(x * y) < 0x1p-900 && x != 0 && y != 0) return std::fma(x, y, z);
    const TwoDouble product = exact_product(x, y);
    const TwoDouble sum = exact_sum(z, product.high);
    const TwoDouble rest = exact_sum(sum.low, product.low);
    const std::uint64_t inexact = rest.low != 0 ? 1 : 0;
    const std::uint64_t too_far = std::signbit(rest.low) != std::signbit(rest.high) ? inexact : 0;
    const std::uint64_t odd = (std::bit_cast<std::uint64_t>(rest.high) - too_far) | inexact;
    return sum.high + std::bit_cast<double>(odd);
  };
  std::array<double, 3 * kWidth> lanes;
  hn::StoreU(a, dd, lanes.data());
  hn::StoreU(b, dd, &lanes[kWidth]);
  hn::StoreU(c, dd, &lanes[2 * kWidth]);
  for (std::size_t i = 0; i < kWidth; ++i) {
    lanes[i] = one_lane(lanes[i], lanes[kWidth + i], lanes[2 * kWidth + i]);
  }
  return hn::LoadU(dd, lanes.data());
#endif
}

/// Adds the products of some columns to a tile of sums, whose rows lie `kPanel` apart.
template <std::size_t kVectors>
HWY_NOINLINE void multiply(const double* rows, std::size_t stride, const double* lines,
                           std::size_t columns, bool afresh, double* sums) {
  std::array<Doubles, kTileRows * kVectors> tile;
  const auto place = [=](std::size_t t) {
    return sums + t / kVectors * kPanel + t % kVectors * kWidth;
  };
#pragma GCC unroll 24
  for (std::size_t t = 0; t < kTileRows * kVectors; ++t) {
    tile[t] = afresh ? hn::Zero(dd) : hn::Load(dd, place(t));
  }
  std::size_t j = 0;
  do {
#pragma GCC unroll 24
    for (std::size_t t = 0; t < kTileRows * kVectors; ++t) {
      tile[t] = fused(hn::Set(dd, rows[t / kVectors * stride + j]),
                      hn::Load(dd, lines + t % kVectors * kWidth), tile[t]);
    }
    lines += kVectors * kWidth;
  } while (++j < columns);
#pragma GCC unroll 24
  for (std::size_t t = 0; t < kTileRows * kVectors; ++t) hn::Store(tile[t], dd, place(t));
}

}  // namespace
}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
