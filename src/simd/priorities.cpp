#include "simd/priorities.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/priorities.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {

void priorities(const Ranking& given, std::size_t first, const double* weights,
                std::span<const double> costs, double* priorities) {
  const Ranking ranking = given;
  for (std::size_t i = 0; i < costs.size(); ++i)
    priorities[i] = weights != nullptr ? weights[i] : 1;
  KENTRON_INDEPENDENT
  for (std::size_t i = 0; i < costs.size(); ++i) {
    priorities[i] = ranking.priority(first + i, priorities[i], costs[i]);
  }
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void priorities(const Ranking& ranking, std::size_t first, const double* weights,
                std::span<const double> costs, double* priorities) {
  KENTRON_DISPATCH(priorities, ranking, first, weights, costs, priorities);
}

}  // namespace kentron::simd
#endif
