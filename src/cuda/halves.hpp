#pragma once

// The float16 copies of rows and centers that the tensor cores read.

#include <cstddef>
#include <cstdint>

#include "base/slack.hpp"
#include "cuda/runtime.hpp"
#include "kentron/matrix.hpp"

namespace kentron::cuda {

/// Rows of `width` float16 values, and the squared length of each.
struct Halves {
  std::uint16_t* values = nullptr;
  float* norms = nullptr;
  unsigned width = 0;
};

/// The memory of `Halves`.
class HalfRows {
 public:
  HalfRows() = default;
  HalfRows(const Gpu& gpu, std::size_t rows, std::size_t columns)
      : values_(gpu, rows * width(columns)), norms_(gpu, rows), width_(width(columns)) {}

  /// The tensor cores take 16 columns at a step, and a stage of the sweep holds up to 64.
  static unsigned width(std::size_t columns);

  [[nodiscard]] Halves view() const { return {values_.data(), norms_.data(), width_}; }

 private:
  Array<std::uint16_t> values_;
  Array<float> norms_;
  unsigned width_ = 0;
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
  [[nodiscard]] const Slack& slack() const { return slack_; }

  /// Packs rows that lie on the device: those that `only` marks, if it is not null.
  void pack(const MatrixView& rows, const Halves& halves, const std::uint8_t* only = nullptr) const;

 private:
  const Gpu& gpu_;
  double scale_ = 1;
  Array<double> origin_;
  Slack slack_;
};

}  // namespace kentron::cuda
