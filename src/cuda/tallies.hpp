#pragma once

#include <cstddef>
#include <cstdint>

#include "base/tally_layout.hpp"
#include "cuda/runtime.hpp"
#include "kentron/matrix.hpp"
#include "simd/exact.hpp"

namespace kentron::cuda {

/// Changes of label within a chunk. Each is two entries: a cluster, and twice the row's index plus
/// one if it leaves that cluster.
struct Moves {
  std::int32_t* clusters = nullptr;
  std::uint32_t* rows = nullptr;
  unsigned* length = nullptr;

#ifdef __CUDACC__
  __device__ void write(std::size_t place, const simd::Move& move) const {
    reinterpret_cast<int2*>(clusters)[place] = {move.from, move.to};
    reinterpret_cast<uint2*>(rows)[place] = {2 * move.row + 1, 2 * move.row};
  }
#endif
};

/// All clusters' tallies. Small ones come in several copies, which add up to the whole, so that
/// atomic additions seldom meet.
struct TallyView {
  TallyLayout layout;
  std::size_t k = 0;
  unsigned copies = 1;
  double* sums = nullptr;
  /// How many rows have come or moved since this was last cleared.
  double* moved = nullptr;

  [[nodiscard]] KENTRON_PORTABLE double* of(std::size_t cluster, unsigned copy = 0) const {
    return sums + (copy * k + cluster) * layout.width();
  }
};

class Tallies {
 public:
  static constexpr std::size_t kBytesPerRow = 36;

  /// Tallies of no rows.
  Tallies(const Gpu& gpu, const TallyLayout& layout, std::size_t k, std::size_t chunk_rows);

  /// Adds all of a chunk's rows. `weights` may be null.
  void add(const MatrixView& rows, const double* weights, const std::int32_t* labels) const;

  /// An empty list for the next chunk's moves.
  [[nodiscard]] Moves moves() const { return {clusters_.data(), rows_.data(), length_.data()}; }
  /// Carries the listed moves out. About `share` of the rows are expected among them.
  void finish_moves(const MatrixView& rows, const double* weights, double share) const;

  [[nodiscard]] const TallyView& view() const { return view_; }
  /// The first copy.
  [[nodiscard]] std::vector<double> read() const {
    return sums_.read(view_.k * view_.layout.width());
  }

 private:
  void add_sorted(const MatrixView& rows, const double* weights, unsigned entries,
                  unsigned moves) const;

  const Gpu& gpu_;
  TallyView view_;
  Array<double> sums_;
  Array<unsigned> length_;
  /// Twice the room that a chunk's entries can take, for sorting.
  Array<std::int32_t> clusters_;
  Array<std::uint32_t> rows_;
};

}  // namespace kentron::cuda
