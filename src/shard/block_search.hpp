#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "shard/lens.hpp"
#include "shard/packed_rows.hpp"
#include "shard/projection.hpp"
#include "simd/bounds.hpp"
#include "simd/sweep.hpp"

namespace kentron {

/// The centers as one pass sees them.
struct Targets {
  const Filter& filter;
  /// Null if the pass sweeps whole rows.
  const Projection* projection;
  const Matrix& centers;
  simd::Packed packed;
  /// The center with the greatest step.
  std::int32_t most_tilted;
  simd::Packed sketches;
  /// If the rows have no bounds: see `Projection::for_guessing`.
  simd::Packed guesses;
  std::span<const std::int32_t> all;
  /// The centers that moved since the last pass, or none if they are too many to be worth a list.
  std::span<const std::int32_t> moved;
  simd::Drifts drifts;
  /// Whether the rows have bounds from an earlier pass.
  bool bounded;
  /// Whether a later pass will use the bounds of this one.
  bool revisited;
};

/// Some thousand rows, in each of their forms.
struct Block {
  /// Their values are read through the lens.
  MatrixView rows;
  Lens& lens;
  std::size_t worker;
  simd::Packed packed;
  simd::Packed sketches;
  simd::Bounds bounds;
  /// The mean of the rows' coarseness and the centers'.
  float coarse = 0;
};

/// Finds the nearest center of each row of a block. Bounds spare most rows and centers, the filter
/// settles most of the others, and the reference distance decides whatever is left in doubt.
/// It holds one thread's scratch memory.
class BlockSearch {
 public:
  /// What the searches have cost, in pairs of a row and a center.
  struct Effort {
    std::size_t swept = 0;
    std::size_t swept_again = 0;
    std::size_t referred = 0;
  };

  explicit BlockSearch(std::size_t block_rows);

  /// Updates the block's labels and bounds, and returns the changes of label.
  std::span<const simd::Move> run(const Targets& targets, const Block& block);

  Effort effort;

 private:
  using Rows = std::span<const std::uint32_t>;
  using Centers = std::span<const std::int32_t>;

  void tighten_and_search(Rows rows);
  void search(Rows rows, Centers centers, bool scored);
  void sweep_sketches(Rows rows, Centers centers, bool scored);
  void settle_doubts();
  void bound_best(Rows rows, float* upper);
  void score_against(Rows rows, float* scores);
  template <class Take>
  void for_near_pairs(Rows rows, Centers centers, const Take& take);

  const Targets* targets_ = nullptr;
  const Block* block_ = nullptr;
  Slack slack_;
  std::size_t room_;
  std::size_t doubt_count_ = 0;
  std::size_t move_count_ = 0;

  Buffer<std::uint32_t> active_{room_};
  Buffer<std::uint32_t> against_moved_{room_};
  Buffer<std::uint32_t> others_{room_};
  Buffer<std::uint32_t> doubts_{room_};
  Buffer<simd::Move> moves_{room_};
  /// By row: its score against its own center.
  Buffer<float> own_{room_};

  // By place in the list of rows being searched.
  Buffer<float> best_{room_};
  Buffer<float> second_{room_};
  Buffer<std::int32_t> center_{room_};
  Buffer<float> norm_{room_};
  Buffer<float> reach_{room_};
  Buffer<float> limit_{room_};
  Buffer<double> least_{2 * room_};

  // Sized by the centers.
  Buffer<float> panel_;
  Buffer<simd::Pair> placed_pairs_;
  Buffer<simd::Pair> pairs_;
  Buffer<float> scores_;
  Buffer<double> distances_;
};

}  // namespace kentron
