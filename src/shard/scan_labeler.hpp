#pragma once

#include <optional>
#include <vector>

#include "shard/labeler.hpp"
#include "shard/scanner.hpp"
#include "simd/bounds.hpp"

namespace kentron {

/// Labels mixed or sparse rows. Bounds spare the rows that cannot have moved, and the others are
/// scanned against every center.
class ScanLabeler final : public Labeler {
 public:
  ScanLabeler(Context& context, const Memory& memory, const LabelledRows& rows, const Space& space);

  void reset(const Matrix& centers) override;
  [[nodiscard]] bool can_follow(const Matrix& /*centers*/) const override { return true; }
  void follow(std::span<const double> squared_moves) override;
  bool label(const OnBlock& on_block) override;
  void measure(const RowRun& run, double* costs) const override;

 private:
  /// One thread's memory.
  struct Scratch {
    Buffer<std::uint32_t> active;
    Buffer<double> costs;
    Buffer<simd::LeastTwo> found;
    Buffer<simd::Move> moves;
  };

  void load_moved_centers();
  std::span<const simd::Move> label_block(const MatrixView& rows, const simd::Bounds& bounds,
                                          const simd::Drifts& drifts, Scratch& scratch);

  Context& context_;
  const Memory& memory_;
  const LabelledRows& rows_;
  const Space& space_;
  /// From distances to the units of the bounds.
  double scale_;
  Slack slack_;
  Paged<float> upper_;
  Paged<float> lower_;
  bool bounded_ = false;

  const Matrix* centers_ = nullptr;
  std::optional<Scanner> scanner_;
  /// Since the last pass.
  std::vector<float> drifts_;
  std::vector<Scratch> scratch_;
};

}  // namespace kentron
