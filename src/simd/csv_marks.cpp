#include "simd/csv_marks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/csv_marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {

std::uint64_t csv_marks(const char* text, char delimiter) {
  const hn::CappedTag<std::uint8_t, kMarkedBytes> tag;
  std::uint64_t marks = 0;
  for (std::size_t i = 0; i < kMarkedBytes; i += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text) + i);
    const auto is = [&](char byte) HWY_ATTR { return hn::Eq(bytes, hn::Set(tag, byte)); };
    const auto marked = hn::Or(hn::Or(is(delimiter), is('"')), hn::Or(is('\r'), is('\n')));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, marked, reinterpret_cast<std::uint8_t*>(&bits));
    marks |= bits << i;
  }
  return marks;
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

std::uint64_t csv_marks(const char* text, char delimiter) {
  KENTRON_DISPATCH(csv_marks, text, delimiter);
}

}  // namespace kentron::simd
#endif
