#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/centers.hpp"
#include "cuda/chunks.hpp"
#include "cuda/sweep.hpp"
#include "cuda/tallies.hpp"

namespace kentron::cuda {

/// What a row keeps of its last search: how far its center is at most, and how near any other.
struct alignas(8) Standing {
  float upper;
  float lower;
};

/// Finds the nearest center of each row of a chunk. The float16 filter settles most rows, and the
/// reference distance decides among the candidates of the others.
class Search {
 public:
  static constexpr std::size_t kCandidatesPerRow = 4;

  static std::size_t bytes_per_row(std::size_t columns) {
    return 4 * (5 + kCandidatesPerRow) + most_parts(HalfRows::width(columns)) * sizeof(LeastTwo);
  }

  Search(const Gpu& gpu, const HalfFrame& frame, std::size_t chunk_rows, std::size_t columns);

  /// Updates the chunk's `labels` and `standings`. Changes of label go to `moves`, unless it is
  /// null.
  void run(const Chunk& chunk, const Centers& centers, std::int32_t* labels, Standing* standings,
           const Moves& moves) const;

 private:
  const Gpu& gpu_;
  const HalfFrame& frame_;
  std::size_t rows_;
  /// The lengths of the two lists below.
  Array<unsigned> lengths_{gpu_, 2};
  Array<std::uint32_t> doubtful_{gpu_, rows_};
  Array<std::uint32_t> wild_{gpu_, rows_};
  Array<LeastTwo> nearest_;
  Array<float> reaches_{gpu_, rows_};
  Array<float> limits_{gpu_, rows_};
  Array<unsigned> counts_{gpu_, rows_};
  Array<std::int32_t> candidates_{gpu_, kCandidatesPerRow* rows_};
};

}  // namespace kentron::cuda
