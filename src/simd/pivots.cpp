#include "simd/pivots.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/pivots.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {

AroundPivots count_around(std::span<const double> values, double low, double high) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  std::array<std::size_t, 4> up_to{};
  double least_above = kFar;
  std::size_t i = 0;
  const auto count = [&](auto tag) {
    const auto lows = hn::Set(tag, low);
    const auto highs = hn::Set(tag, high);
    auto least = hn::Set(tag, least_above);
    for (; i + hn::Lanes(tag) <= values.size(); i += hn::Lanes(tag)) {
      const auto some = hn::LoadU(tag, &values[i]);
      const auto to_high = hn::Le(some, highs);
      up_to[0] += hn::CountTrue(tag, hn::Lt(some, lows));
      up_to[1] += hn::CountTrue(tag, hn::Le(some, lows));
      up_to[2] += hn::CountTrue(tag, hn::Lt(some, highs));
      up_to[3] += hn::CountTrue(tag, to_high);
      least = hn::Min(least, hn::IfThenElse(to_high, hn::Set(tag, kFar), some));
    }
    least_above = hn::GetLane(hn::MinOfLanes(tag, least));
  };
  count(hn::ScalableTag<double>());
  count(hn::CappedTag<double, 1>());
  return {up_to, least_above};
}

std::span<double> keep_within(std::span<double> values, double least, double most) {
  std::size_t kept = 0;
  std::size_t i = 0;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<double> tag;
  for (; i + hn::Lanes(tag) <= values.size(); i += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, &values[i]);
    const auto within =
        hn::And(hn::Ge(some, hn::Set(tag, least)), hn::Le(some, hn::Set(tag, most)));
    // Under GCC, Highway 1.0.3's Compress copies its table for each vector.
    _mm512_storeu_pd(&values[kept], _mm512_maskz_compress_pd(within.raw, some.raw));
    kept += hn::CountTrue(tag, within);
  }
#endif
  for (; i < values.size(); ++i) {
    const double value = values[kept] = values[i];
    kept += static_cast<int>(value >= least) & static_cast<int>(value <= most);
  }
  return values.first(kept);
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

AroundPivots count_around(std::span<const double> values, double low, double high) {
  KENTRON_DISPATCH(count_around, values, low, high);
}

std::span<double> keep_within(std::span<double> values, double least, double most) {
  KENTRON_DISPATCH(keep_within, values, least, most);
}

}  // namespace kentron::simd
#endif
