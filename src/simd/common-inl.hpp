// Included once for each Highway target.
#if defined(KENTRON_SIMD_COMMON) == defined(HWY_TARGET_TOGGLE)
#ifdef KENTRON_SIMD_COMMON
#undef KENTRON_SIMD_COMMON
#else
#define KENTRON_SIMD_COMMON
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

// Calls the best target's function of this name.
#define KENTRON_DISPATCH(name, ...) \
  HWY_EXPORT(name);                 \
  return HWY_DYNAMIC_DISPATCH(name)(__VA_ARGS__)

// Says that the next loop's iterations touch different memory.
#ifdef __clang__
#define KENTRON_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define KENTRON_INDEPENDENT _Pragma("GCC ivdep")
#endif

#define KENTRON_UNROLLED _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
constexpr FloatTag df;
constexpr IntTag di;
constexpr std::size_t kLanes = hn::MaxLanes(df);

/// Each lane of `a` and `b` holds two int16 values. Adds their two products to `sum`.
HWY_INLINE Ints add_products(Ints a, Ints b, Ints sum) {
#if HWY_TARGET == HWY_SCALAR
  const auto low = [](Ints v) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(v)); };
  const Ints high = hn::Mul(hn::ShiftRight<16>(a), hn::ShiftRight<16>(b));
  return hn::Add(sum, hn::Add(hn::Mul(low(a), low(b)), high));
#elif HWY_TARGET == HWY_AVX3_DL
  // This target has VNNI, which Highway 1.0.3 does not use yet.
  asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  return sum;
#else
  const hn::Repartition<std::int16_t, IntTag> halves;
  Ints odd = hn::Zero(di);
  const Ints even = hn::ReorderWidenMulAccumulate(di, hn::BitCast(halves, a),
                                                  hn::BitCast(halves, b), hn::Zero(di), odd);
  const Ints products = hn::RearrangeToOddPlusEven(even, odd);
#if HWY_TARGET == HWY_AVX2
  // Or GCC copies the sums about, does a tile's multiplications first, and runs out of registers.
  asm volatile("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(products.raw));
  return sum;
#else
  return hn::Add(sum, products);
#endif
#endif
}

template <class Tag>
HWY_INLINE auto sum_of_lanes(Tag tag, hn::Vec<Tag> v) {
  return hn::GetLane(hn::SumOfLanes(tag, v));
}

/// Starts to fetch a row; the hardware follows on a long one.
template <class T>
HWY_INLINE void prefetch(const T* row, std::size_t count) {
  constexpr std::size_t kLine = 64 / sizeof(T);
  for (std::size_t j = 0; j < std::min(count, 32 * kLine); j += kLine) hwy::Prefetch(row + j);
  hwy::Prefetch(row + count - 1);
  asm volatile("");  // or GCC drops calls to functions that only prefetch
}

/// How many scattered rows ahead of its use a row is fetched.
HWY_INLINE std::size_t look_ahead(std::size_t row_bytes) {
  return std::clamp<std::size_t>(4096 / row_bytes, 2, 24);
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
