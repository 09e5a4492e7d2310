#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/slack.hpp"

namespace kentron::simd {

/// For each row of a block: its label, how far that center is at most, and how near any other.
struct Bounds {
  std::int32_t* labels = nullptr;
  float* upper = nullptr;
  float* lower = nullptr;
};

/// How far each center moved, with the two longest moves.
struct Drifts {
  const float* of = nullptr;
  float longest = 0;
  float next_longest = 0;
};

inline Drifts summarize(std::span<const float> drifts) {
  Drifts summary{drifts.data()};
  for (const float drift : drifts) {
    summary.next_longest = std::max(summary.next_longest, std::min(summary.longest, drift));
    summary.longest = std::max(summary.longest, drift);
  }
  return summary;
}

/// Hamerly's test. It lists the rows whose label may have changed, and returns how many. Their
/// `lower` stays as it was; all other bounds follow the centers.
std::size_t screen(const Bounds& bounds, std::size_t count, const Drifts& drifts,
                   std::uint32_t* active);

/// Turn scores into bounds on distances, and distances into limits on scores.
void upper_bounds(const Slack& slack, const float* scores, const float* norms, std::size_t count,
                  float* bounds);
void lower_bounds(const Slack& slack, const float* scores, const float* norms, std::size_t count,
                  float* bounds);
void score_limits(const Slack& slack, const float* distances, const float* norms, std::size_t count,
                  float* limits);

}  // namespace kentron::simd
