#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "space/space.hpp"

namespace kentron {

/// All clusters' tallies, which many threads change at once. Each thread sums its changes apart
/// while tallies are small. Large ones are shared, under a lock for each cluster, so that memory
/// does not grow with the threads; there are then so many clusters that threads seldom meet.
class Tallies {
 public:
  /// Tallies of no rows.
  Tallies(Context& context, const Space& space, std::size_t k);

  void move(std::size_t worker, const MatrixView& rows, const double* weights,
            std::span<const simd::Move> moves);

  /// Ends a pass.
  void gather();

  [[nodiscard]] std::span<const double> all() const { return {sums_.data(), size()}; }
  [[nodiscard]] const double* of(std::size_t j) const { return &sums_[j * layout_.width()]; }

  /// For each cluster, whether a row came or went since the flag was last cleared.
  std::vector<std::uint8_t> changed;

 private:
  struct Private {
    Buffer<double> sums;
    std::vector<std::uint8_t> changed;
  };

  [[nodiscard]] std::size_t size() const { return changed.size() * layout_.width(); }

  Context& context_;
  const Space& space_;
  TallyLayout layout_ = space_.layout();
  Buffer<double> sums_;
  std::vector<Private> privates_;
  std::vector<tbb::spin_mutex> locks_;
};

}  // namespace kentron
