#pragma once

// The coarse copies of rows and centers that the filters read.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "base/integers.hpp"
#include "base/slack.hpp"
#include "kentron/matrix.hpp"
#include "simd/exact.hpp"

namespace kentron::simd {

/// A packed row is `words` four-byte words of values, then its squared length, then (if narrow)
/// the step that its integers count in.
struct Packing {
  /// Two int16 values to a word, at twice the rate; or else one float32.
  bool narrow = false;
  std::size_t columns = 0;
  std::size_t words = 0;
  std::size_t stride = 0;

  /// A narrow row's integers form a vector of this length, so no dot product overflows an int32.
  static constexpr float kNarrowLength = 32000;
  /// Packed values lie below twice this, and lengths below its inverse count as zero.
  static constexpr float kReach = 0x1p50F;

  Packing() = default;
  constexpr Packing(bool is_narrow, std::size_t column_count)
      : narrow(is_narrow), columns(column_count), words(narrow ? divide_up(columns, 2) : columns) {
    stride = round_up(words + (narrow ? 2 : 1), words < 128 ? 1 : 16);
  }

  /// With u = 2^-24, and `floor` for what underflows:
  /// - Float: a value is rounded once; a score takes one rounding for each of its terms.
  /// - Narrow: each integer is off by half a step at most, after four roundings. The dot product is
  ///   exact; the lengths and the score take under ten roundings of the two squared lengths.
  [[nodiscard]] Slack::Errors errors(double floor) const {
    constexpr double u = 0x1p-24;
    const auto count = static_cast<double>(columns);
    if (!narrow) return {.coarse = 2 * u, .relative = (count + 4) * u, .floor = floor};
    const double half_steps = std::sqrt(count) / 2;
    const double length = kNarrowLength * (1 - (count + 8) * u) - half_steps;
    return {.coarse = half_steps / length + 8 * u, .rounding = 10 * u, .floor = floor};
  }
};

/// Packed rows. Words are held as floats whatever they contain.
struct Packed : Packing {
  float* data = nullptr;

  [[nodiscard]] float* row(std::size_t i) const { return data + i * stride; }
  [[nodiscard]] float norm(std::size_t i) const { return row(i)[words]; }
  [[nodiscard]] Packed from(std::size_t first) const { return {*this, row(first)}; }

  /// A value of a narrow row, were the row of unit length.
  [[nodiscard]] float unit_value(std::size_t i, std::size_t column) const {
    std::int16_t value = 0;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(row(i)) + 2 * column, sizeof value);
    return static_cast<float>(value) * (1 / kNarrowLength);
  }
  void set_unit_length(std::size_t i) const {
    row(i)[words] = 1;
    row(i)[words + 1] = 1 / kNarrowLength;
  }
};

/// A value x is packed as `x * scale - origin`. The scale is a power of two, and the origin is made
/// of floats, so that one subtraction is the only step that rounds.
struct Frame {
  std::vector<float> origin;
  double scale = 1;
};

void pack(const MatrixView& rows, const Frame& frame, const Packed& packed);

/// Each pair's score: about the squared distance between the two packed rows.
void pair_scores(const Packed& rows, const Packed& centers, std::span<const Pair> pairs,
                 float* scores);

}  // namespace kentron::simd
