#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.hpp"
#include "cuda/halves.hpp"
#include "cuda/tallies.hpp"
#include "space/space.hpp"

namespace kentron::cuda {

/// Indices on the device, filled up as a sweep needs them.
struct CenterList {
  const std::int32_t* indices = nullptr;
  std::size_t count = 0;
};

/// The centers on the device, with their float16 copies and a record of which have moved.
class Centers {
 public:
  /// All count as moved.
  Centers(Context& context, const Gpu& gpu, const HalfFrame& frame, const Matrix& centers);

  /// About the device memory that a center's value takes, with its copies and its sums.
  static constexpr std::size_t kBytesPerValue = 64;

  [[nodiscard]] Matrix read() const;

  /// Moves each center whose tally has changed, by the rule of `Space::center`. Returns the squared
  /// length of each move.
  std::vector<double> recenter(const Space& space, const Tallies& tallies);

  /// Notes that all rows have been labelled with the centers as they are.
  void mark_seen();

  [[nodiscard]] const double* values() const { return values_.data(); }
  [[nodiscard]] Halves halves() const { return halves_.view(); }
  [[nodiscard]] CenterList all() const { return {all_.data(), k_}; }
  [[nodiscard]] CenterList moved() const { return {moved_list_.data(), moved_count_}; }
  [[nodiscard]] const std::uint8_t* moved_flags() const { return moved_flags_.data(); }

 private:
  void publish_moved();

  Context& context_;
  const Gpu& gpu_;
  const HalfFrame& frame_;
  std::size_t k_;
  std::size_t columns_;
  Array<double> values_{gpu_, k_* columns_};
  Array<double> next_{gpu_, k_* columns_};
  Array<double> moves_{gpu_, k_};
  /// One more follows the centers, to fill up lists.
  HalfRows halves_{gpu_, k_ + 1, columns_};
  Array<std::int32_t> all_;
  Array<std::int32_t> moved_list_;
  Array<std::uint8_t> moved_flags_{gpu_, k_};
  std::vector<std::uint8_t> moved_;
  std::size_t moved_count_ = 0;
};

}  // namespace kentron::cuda
