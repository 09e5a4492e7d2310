#pragma once

// The float16 copies of rows and centers that the tensor cores read.

#include <cstddef>
#include <cstdint>

#include "base/slack.hpp"
#include "cuda/runtime.hpp"
#include "kentron/matrix.hpp"

namespace kentron::cuda {

/// Eight bfloat16 values, through which the tensor cores add the norms. A row has a quarter of its
/// norm in three pieces and then three ones; a center has the ones first. They are read twice, so
/// their dot product is half the sum of the norms.
struct alignas(16) NormTerms {
  std::uint16_t values[8];
};

/// How long a packed row is, squared, and how far from the true row for its length.
struct alignas(8) Measures {
  float norm;
  float coarse;
};

/// Rows of `width` float16 values.
struct Halves {
  std::uint16_t* values = nullptr;
  NormTerms* terms = nullptr;
  Measures* measures = nullptr;
  unsigned width = 0;
};

/// The memory of `Halves`.
class HalfRows {
 public:
  HalfRows() = default;
  HalfRows(const Gpu& gpu, std::size_t rows, std::size_t columns)
      : values_(gpu, rows * width(columns)),
        terms_(gpu, rows),
        measures_(gpu, rows),
        width_(width(columns)) {}

  /// The tensor cores take 16 columns at a step, and a stage of the sweep holds up to 64.
  static unsigned width(std::size_t columns);

  [[nodiscard]] Halves view() const {
    return {values_.data(), terms_.data(), measures_.data(), width_};
  }

 private:
  Array<std::uint16_t> values_;
  Array<NormTerms> terms_;
  Array<Measures> measures_;
  unsigned width_ = 0;
};

/// Rounding is mostly far finer than at its worst, so it is measured as the rows are packed.
struct MeasuredSlack {
  Slack slack;
  /// The greatest `coarse` of any center so far, on the device.
  const float* center_coarse = nullptr;
};

/// A value x is packed as `x * scale - origin`, clamped to the range of float16.
///
/// The scale suits the bulk of the rows, so outliers may be clamped. That only brings a center
/// nearer to the rows within `kTameLength`, so lower bounds hold, and it leaves it beyond
/// `kTameDistance`. A row that passes either limit is compared with every center by the reference
/// distance.
class HalfFrame {
 public:
  static constexpr float kTameLength = 16384;
  static constexpr float kTameDistance = 40000;

  /// From a sample on the host, of rows that have no value beyond `largest`.
  HalfFrame(const Gpu& gpu, const MatrixView& sample, double largest);

  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] MeasuredSlack slack() const { return {slack_, center_coarse_.data()}; }

  /// The rows lie on the device.
  void pack(const MatrixView& rows, const Halves& halves) const;
  /// Packs the centers that `only` marks; or, if it is null, all and an infinitely far one after
  /// them.
  void pack_centers(const MatrixView& centers, const Halves& halves,
                    const std::uint8_t* only) const;

 private:
  const Gpu& gpu_;
  double scale_ = 1;
  Array<double> origin_;
  Array<float> center_coarse_{gpu_, 1};
  float floor_ = 0;
  Slack slack_;
};

}  // namespace kentron::cuda
