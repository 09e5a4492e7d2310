#pragma once

// The coarse copies of rows and centers that the filters read.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "base/integers.hpp"
#include "base/slack.hpp"
#include "kentron/matrix.hpp"
#include "simd/exact.hpp"

namespace kentron::simd {

/// A packed row is `words` four-byte words of values. A narrow one goes on with its squared length
/// and the step that its integers count in.
struct Packing {
  /// Two int16 values to a word, at twice the rate; or else one float32.
  bool narrow = false;
  std::size_t columns = 0;
  std::size_t words = 0;
  std::size_t stride = 0;

  /// A narrow row's dot products are taken in spans of this many words. The integers of a span form
  /// a vector no longer than `kSpanLength`, so that none overflows an int32.
  static constexpr std::size_t kSpanWords = 32;
  static constexpr float kSpanLength = 46000;
  static constexpr float kLargestInteger = 32700;
  /// Packed values lie below twice this, and lengths below its inverse count as zero.
  static constexpr float kReach = 0x1p50F;

  Packing() = default;
  constexpr Packing(bool is_narrow, std::size_t column_count)
      : narrow(is_narrow), columns(column_count), words(narrow ? divide_up(columns, 2) : columns) {
    stride = round_up(words + (narrow ? 2 : 0), words < 128 ? 1 : 16);
  }

  /// With u = 2^-24, and `floor` for what underflows:
  /// - Float: a value is rounded once; a score takes one rounding for each of its terms.
  /// - Narrow: each integer is off by half a step at most, after four roundings, and the row is no
  ///   shorter than its largest integer or its longest span. A span's dot product is exact. Adding
  ///   up the spans takes two roundings each, in the product and in the lengths, and the rest of a
  ///   score under twenty.
  [[nodiscard]] Slack::Errors errors(double floor) const {
    constexpr double u = 0x1p-24;
    const auto count = static_cast<double>(columns);
    if (!narrow) return {.coarse = 2 * u, .relative = (count + 4) * u, .floor = floor};
    const double half_steps = std::sqrt(count) / 2;
    const auto spans = static_cast<double>(divide_up(words, kSpanWords));
    return {.coarse = half_steps / (kLargestInteger - 1) + 8 * u,
            .rounding = (20 + 4 * spans) * u,
            .floor = floor};
  }

  /// In long rows without structure the centers huddle near the origin, and their distances differ
  /// by less than `errors` allows for. There a second bound is far tighter. It needs rows of
  /// more than one span.
  ///
  /// A row's step is fitted so that its rounding error is orthogonal to it. So, to the first order,
  /// a score is off only by twice each side's error times the other's length: at most `2 * tilt()`
  /// times the two steps. Scores that are tilted down by that much lie below the squared distance,
  /// by at most twice as much, up to `tilted_errors`.
  [[nodiscard]] float tilt() const {
    const auto spans = static_cast<double>(divide_up(words, kSpanWords));
    return static_cast<float>(1.05 * std::sqrt(static_cast<double>(columns) * spans) * kSpanLength);
  }

  [[nodiscard]] Slack::Errors tilted_errors(double floor) const {
    constexpr double u = 0x1p-24;
    Slack::Errors tilted = errors(floor);
    tilted.rounding +=
        2.1 * tilted.coarse * (tilted.coarse + static_cast<double>(columns) * u) + 10 * u;
    tilted.coarse = 8 * u;
    return tilted;
  }
};

/// Packed rows. Words are held as floats whatever they contain.
struct Packed : Packing {
  float* data = nullptr;
  /// For centers: what scores against them are tilted by, or 0.
  float tilted_by = 0;

  [[nodiscard]] float* row(std::size_t i) const { return data + i * stride; }
  [[nodiscard]] float norm(std::size_t i) const {
    return narrow ? row(i)[words] : std::inner_product(row(i), row(i) + words, row(i), 0.0F);
  }
  [[nodiscard]] Packed from(std::size_t first) const { return {*this, row(first)}; }

  /// One of a narrow row's integers, and what they count in.
  [[nodiscard]] std::int16_t integer(std::size_t i, std::size_t column) const {
    std::int16_t value = 0;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(row(i)) + 2 * column, sizeof value);
    return value;
  }
  [[nodiscard]] float& step(std::size_t i) const { return row(i)[words + 1]; }
};

/// A value x is packed as `x * scale - origin`. The scale is a power of two, and the origin is made
/// of floats, so that one subtraction is the only step that rounds.
struct Frame {
  std::vector<float> origin;
  double scale = 1;
};

/// Returns a bound on the rows' coarseness. It is measured, so far below that of `errors`.
float pack(const MatrixView& rows, const Frame& frame, const Packed& packed);

/// Each pair's score: about the squared distance between the two packed rows. Rows that are
/// `cold` are fetched ahead.
void pair_scores(const Packed& rows, const Packed& centers, std::span<const Pair> pairs, bool cold,
                 float* scores);

}  // namespace kentron::simd
