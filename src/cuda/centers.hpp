#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.hpp"
#include "cuda/sweep.hpp"
#include "cuda/tallies.hpp"
#include "shard/shard.hpp"

namespace kentron::cuda {

/// The centers on the device, with their float16 copies and a record of which have moved.
class Centers {
 public:
  /// About the device memory that a center's value takes, with its copies and its sums.
  static constexpr std::size_t kBytesPerValue = 64;

  /// All count as moved.
  Centers(Context& context, const Gpu& gpu, const HalfFrame& frame, const MatrixView& centers);

  /// Into a matrix of the right shape.
  void read(Matrix& centers) const;

  /// Ends a pass: gathers the tallies in their first copy, and works out the next centers by the
  /// rule of `Space::center`. Doing that now makes this the only wait of an iteration.
  Pass propose(const Space& space, const TallyView& tallies);

  /// Moves to the proposed centers, and returns the squared length of each move.
  std::vector<double> accept();

  /// Notes that all rows have been labelled with the centers as they are.
  void mark_seen() { moved_count_ = 0; }

  [[nodiscard]] const double* values() const { return values_.data(); }
  [[nodiscard]] Halves halves() const { return halves_.view(); }
  [[nodiscard]] CenterList all() const { return {k_, k_}; }
  /// The list and the flags hold only if some but not all have moved.
  [[nodiscard]] CenterList moved() const { return {moved_count_, k_, moved_list_.data()}; }
  [[nodiscard]] const std::uint8_t* moved_flags() const { return moved_flags_.data(); }

 private:
  Context& context_;
  const Gpu& gpu_;
  const HalfFrame& frame_;
  unsigned k_;
  std::size_t columns_;
  Array<double> values_{gpu_, k_* columns_};
  Array<double> next_{gpu_, k_* columns_};
  /// An infinitely far one follows the centers, to fill up tiles.
  HalfRows halves_{gpu_, k_ + 1, columns_};
  /// Its length comes last.
  Array<std::int32_t> moved_list_{gpu_, k_ + 1};
  Array<std::uint8_t> moved_flags_{gpu_, k_};
  unsigned moved_count_ = k_;
  Array<double> report_;
  std::vector<double> moves_;
};

}  // namespace kentron::cuda
