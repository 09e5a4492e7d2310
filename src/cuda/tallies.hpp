#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/runtime.hpp"
#include "shard/shard.hpp"

namespace kentron::cuda {

/// Changes of label within a chunk. Each is two entries: a cluster, and twice the row's index plus
/// one if it leaves that cluster.
struct Moves {
  std::int32_t* clusters = nullptr;
  std::uint32_t* rows = nullptr;
  unsigned* length = nullptr;

#ifdef __CUDACC__
  __device__ void write(std::size_t move, std::uint32_t row, std::int32_t from,
                        std::int32_t to) const {
    reinterpret_cast<int2*>(clusters)[move] = {from, to};
    reinterpret_cast<uint2*>(rows)[move] = {2 * row + 1, 2 * row};
  }
#endif
};

/// All clusters' tallies on the device.
class Tallies {
 public:
  static constexpr std::size_t kBytesPerRow = 36;

  /// Tallies of no rows.
  Tallies(const Gpu& gpu, const TallyLayout& layout, std::size_t k, std::size_t chunk_rows);

  /// An empty list for the next chunk's moves.
  [[nodiscard]] Moves start_moves() const;
  /// Carries the listed moves out, and returns how many there were. `weights` may be null.
  [[nodiscard]] std::size_t finish_moves(const MatrixView& rows, const double* weights) const;
  /// Adds all of a chunk's rows.
  void add(const MatrixView& rows, const double* weights, const std::int32_t* labels) const;

  [[nodiscard]] Pass summary(std::size_t moved) const;

  [[nodiscard]] const Array<double>& sums() const { return sums_; }
  /// For each cluster, whether a row came or went since the flag was last cleared.
  [[nodiscard]] const Array<std::uint8_t>& changed() const { return changed_; }

 private:
  void add_entries(const MatrixView& rows, const double* weights, std::size_t entries) const;

  const Gpu& gpu_;
  TallyLayout layout_;
  Array<double> sums_;
  Array<std::uint8_t> changed_;
  Array<unsigned> length_;
  /// Twice the room that a chunk's entries can take, for sorting.
  Array<std::int32_t> clusters_;
  Array<std::uint32_t> rows_;
};

}  // namespace kentron::cuda
