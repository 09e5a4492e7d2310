#pragma once

#include <cmath>

#include "base/portable.hpp"

namespace kentron {

/// Turns a filter's score into proven bounds on a true distance.
///
/// A filter replaces a row x and a center c by coarse copies x' and c', and computes a score s near
/// D = |x' - c'|^2. It states its errors as three numbers:
///
///     |x - x'| <= coarse |x'| + floor / 4,  and the same for c
///     |s - D|  <= rounding (|x'|^2 + |c'|^2) + relative D
///
/// Since |c'| <= |x'| + sqrt D, neither error depends on the center. With N = |x'|^2:
///
///     |s - D|              <= 3 rounding N + (2 rounding + relative) D
///     | |x - c| - sqrt D | <= coarse (2 sqrt N + sqrt D) + floor / 2
///
/// Solving for |x - c| gives the functions below. Their constants are widened for their own
/// rounding, and so that bounds in strict order put the reference distances in strict order.
class Slack {
 public:
  struct Errors {
    double coarse = 0;
    double rounding = 0;
    double relative = 0;
    double floor = 0;
  };

  Slack() = default;
  explicit Slack(const Errors& errors)
      : per_norm_(static_cast<float>(3.1 * errors.rounding)),
        per_length_(static_cast<float>(2.02 * errors.coarse)),
        ratio_(static_cast<float>(1.05 * (errors.coarse + 2 * errors.rounding + errors.relative) +
                                  0x1p-19)),
        floor_(static_cast<float>(errors.floor)) {}

  /// The same, for a row and centers whose coarseness was measured, with a mean of `coarse`.
  [[nodiscard]] KENTRON_PORTABLE Slack with_coarse(float coarse) const {
    Slack measured = *this;
    measured.per_length_ = 2.02F * coarse;
    return measured;
  }

  /// No center with this score or more is nearer to a row of squared length `norm`.
  [[nodiscard]] KENTRON_PORTABLE float lower(float score, float norm) const {
    return root(score - per_norm_ * norm) * (1 - ratio_) - blur(norm);
  }

  /// The center with this score is no farther.
  [[nodiscard]] KENTRON_PORTABLE float upper(float score, float norm) const {
    return root((score > 0 ? score : 0) + per_norm_ * norm) * (1 + ratio_) + blur(norm);
  }

  /// A center that scores above this is farther than `distance`.
  [[nodiscard]] KENTRON_PORTABLE float limit(float distance, float norm) const {
    const float coarse_distance = (distance + blur(norm)) / (1 - ratio_);
    return coarse_distance * coarse_distance + per_norm_ * norm;
  }

  /// Bounds from a reference distance, in the filter's units.
  [[nodiscard]] KENTRON_PORTABLE float above(double squared, double scale) const {
    return static_cast<float>(std::sqrt(squared) * scale * (1 + 0x1p-19)) + floor_;
  }
  [[nodiscard]] KENTRON_PORTABLE float below(double squared, double scale) const {
    return static_cast<float>(std::sqrt(squared) * scale * (1 - 0x1p-19)) - floor_;
  }

 private:
  KENTRON_PORTABLE static float root(float value) { return std::sqrt(value > 0 ? value : 0); }
  [[nodiscard]] KENTRON_PORTABLE float blur(float norm) const {
    return per_length_ * std::sqrt(norm) + floor_;
  }

  float per_norm_ = 0;
  float per_length_ = 0;
  float ratio_ = 0;
  float floor_ = 0;
};

/// An upper bound after its center moved by `drift`, rounded up.
KENTRON_PORTABLE float grown(float upper, float drift) { return (upper + drift) * (1 + 0x1p-22F); }

/// A lower bound after its centers moved by at most `drift`, rounded down.
KENTRON_PORTABLE float shrunk(float lower, float drift) { return (lower - drift) * (1 - 0x1p-22F); }

}  // namespace kentron
