#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/centers.hpp"
#include "cuda/chunks.hpp"
#include "cuda/sweep.hpp"
#include "cuda/tallies.hpp"

namespace kentron::cuda {

/// What a row keeps of its last search: its own center's score, and a score that no other beat.
struct alignas(8) Standing {
  float own;
  float others;
};

/// Finds the nearest center of each row of a chunk. The float16 filter settles most rows, and the
/// reference distance decides among the candidates of the others.
class Search {
 public:
  static constexpr std::size_t kCandidatesPerRow = 4;
  static constexpr std::size_t kBytesPerRow = 4 * (7 + kCandidatesPerRow);

  Search(const Gpu& gpu, const HalfFrame& frame, std::size_t chunk_rows);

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
  Array<LeastTwo> nearest_{gpu_, rows_};
  Array<float> limits_{gpu_, rows_};
  Array<unsigned> counts_{gpu_, rows_};
  Array<std::int32_t> candidates_{gpu_, kCandidatesPerRow* rows_};
};

}  // namespace kentron::cuda
