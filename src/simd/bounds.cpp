#include "simd/bounds.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/bounds.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {

std::size_t screen(const Bounds& bounds, std::size_t count, const Drifts& given,
                   std::uint32_t* active) {
  constexpr std::size_t kBatch = 256;
  const Drifts drifts = given;
  std::array<std::uint32_t, kBatch> open{};
  std::size_t listed = 0;
  for (std::size_t first = 0; first < count; first += kBatch) {
    const std::size_t size = std::min(kBatch, count - first);
    const std::int32_t* labels = bounds.labels + first;
    float* upper = bounds.upper + first;
    float* lower = bounds.lower + first;
    KENTRON_INDEPENDENT
    for (std::size_t i = 0; i < size; ++i) {
      const float own = drifts.of[labels[i]];
      const float others = own == drifts.longest ? drifts.next_longest : drifts.longest;
      const float before = lower[i];
      const float most = grown(upper[i], own);
      const float least = shrunk(before, others);
      upper[i] = most;
      lower[i] = most < least ? least : before;
      open[i] = most < least ? 0 : 1;
    }
    for (std::size_t i = 0; i < size; ++i) {
      active[listed] = first + i;
      listed += open[i];
    }
  }
  return listed;
}

void upper_bounds(const Slack& given, const float* scores, const float* norms, std::size_t count,
                  float* bounds) {
  const Slack slack = given;
  KENTRON_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) bounds[i] = slack.upper(scores[i], norms[i]);
}

void lower_bounds(const Slack& given, const float* scores, const float* norms, std::size_t count,
                  float* bounds) {
  const Slack slack = given;
  KENTRON_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) bounds[i] = slack.lower(scores[i], norms[i]);
}

void score_limits(const Slack& given, const float* distances, const float* norms, std::size_t count,
                  float* limits) {
  const Slack slack = given;
  KENTRON_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) limits[i] = slack.limit(distances[i], norms[i]);
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

std::size_t screen(const Bounds& bounds, std::size_t count, const Drifts& drifts,
                   std::uint32_t* active) {
  KENTRON_DISPATCH(screen, bounds, count, drifts, active);
}

void upper_bounds(const Slack& slack, const float* scores, const float* norms, std::size_t count,
                  float* bounds) {
  KENTRON_DISPATCH(upper_bounds, slack, scores, norms, count, bounds);
}

void lower_bounds(const Slack& slack, const float* scores, const float* norms, std::size_t count,
                  float* bounds) {
  KENTRON_DISPATCH(lower_bounds, slack, scores, norms, count, bounds);
}

void score_limits(const Slack& slack, const float* distances, const float* norms, std::size_t count,
                  float* limits) {
  KENTRON_DISPATCH(score_limits, slack, distances, norms, count, limits);
}

}  // namespace kentron::simd
#endif
