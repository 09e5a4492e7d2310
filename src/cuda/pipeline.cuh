#pragma once

// The kernel of all sweeps. One warpgroup gathers listed rows and centers into a ring of stages;
// the others multiply them, and hand the scores to a reader while they are still in registers.

#include "cuda/ring.cuh"
#include "cuda/sweep.hpp"

namespace kentron::cuda {

/// A block's share of a sweep: every `gridDim.x`-th tile of rows, against one span of centers.
struct Task {
  unsigned rows;
  unsigned first_center;
  unsigned end_center;
  /// How many stages a tile's columns take.
  unsigned slices;

  __device__ Task(const Sweep& sweep, unsigned span)
      : rows(sweep.row_list.size()),
        first_center(blockIdx.y * span),
        end_center(min(first_center + span, sweep.center_list.count)),
        slices((sweep.rows.width + Tile::kColumns - 1) / Tile::kColumns) {}

  template <class Work>
  __device__ __forceinline__ void for_each_row_tile(const Work& work) const {
    for (unsigned row = blockIdx.x * Tile::kRows; row < rows; row += gridDim.x * Tile::kRows)
      work(row);
  }
};

/// What one loading thread copies of a tile of `kLines` rows or centers.
template <unsigned kLines, unsigned kSteps>
class TilePart {
 public:
  template <class LineAt, class NormAt>
  __device__ __forceinline__ void choose(const LineAt& line_at, const NormAt& norm_at) {
#pragma unroll
    for (unsigned i = 0; i < kPieces; ++i)
      lines_[i] = line_at(thread() / kLinePieces + i * kLinesAtOnce);
#pragma unroll
    for (unsigned i = 0; i < kNorms; ++i) norms_[i] = norm_at(thread() + i * kLoaderThreads);
  }

  __device__ __forceinline__ void copy_values(unsigned to, const Halves& from,
                                              unsigned column) const {
    const unsigned piece = thread() % kLinePieces;
#pragma unroll
    for (unsigned i = 0; i < kPieces; ++i) {
      copy_piece(
          to + Tile::piece_at(thread() / kLinePieces, piece) + i * kLinesAtOnce * Tile::kLineBytes,
          from.values + column + 8 * piece, lines_[i], 2 * from.width);
    }
  }

  __device__ __forceinline__ void copy_norms(unsigned to, const Halves& from) const {
#pragma unroll
    for (unsigned i = 0; i < kNorms; ++i) {
      copy_piece(to + (thread() + i * kLoaderThreads) * sizeof(NormTerms), from.terms, norms_[i],
                 sizeof(NormTerms));
    }
  }

 private:
  static constexpr unsigned kLinePieces = 2 * kSteps;
  static constexpr unsigned kLinesAtOnce = kLoaderThreads / kLinePieces;
  static constexpr unsigned kPieces = kLines / kLinesAtOnce;
  static constexpr unsigned kNorms = kLines / kLoaderThreads;

  __device__ static unsigned thread() { return threadIdx.x - kReaderThreads; }

  __device__ static void copy_piece(unsigned to, const void* first, unsigned line,
                                    unsigned line_bytes) {
    asm volatile(
        "{ .reg .u64 from; mad.wide.u32 from, %2, %3, %1; cp.async.cg.shared.global [%0], [from], "
        "16; }" ::"r"(to),
        "l"(first), "r"(line), "r"(line_bytes)
        : "memory");
  }

  unsigned lines_[kPieces];
  unsigned norms_[kNorms];
};

template <unsigned kSteps>
__device__ __forceinline__ void load_stages(const Sweep& sweep, const Task& task, Ring ring) {
  // Where the ring comes round to the same data, a stage still holds it.
  const unsigned tiles =
      (task.end_center - task.first_center + Tile::kCenters - 1) / Tile::kCenters;
  const bool rows_recur = Tile::kStages % task.slices == 0;
  const bool centers_recur = Tile::kStages % (tiles * task.slices) == 0;
  TilePart<Tile::kRows, kSteps> rows;
  TilePart<Tile::kCenters, kSteps> centers;
  task.for_each_row_tile([&](unsigned first_row) {
    const unsigned first_turn = ring.turn();
    const auto row_at = [&](unsigned i) {
      return sweep.row_list[min(first_row + i, task.rows - 1)];
    };
    rows.choose(row_at, row_at);
    for (unsigned tile = task.first_center; tile < task.end_center; tile += Tile::kCenters) {
      const bool new_rows = !rows_recur || ring.turn() - first_turn < Tile::kStages;
      const bool new_centers = !centers_recur || ring.turn() < Tile::kStages;
      if (new_centers) {
        // Beyond the list, any values go with the far center's norm. Were they all the same line,
        // the blocks would queue for it.
        const CenterList& list = sweep.center_list;
        centers.choose(
            [&](unsigned i) {
              return tile + i < list.count ? list[tile + i] : min(tile + i, list.far - 1);
            },
            [&](unsigned i) { return list[tile + i]; });
      }
      for (unsigned slice = 0; slice < task.slices; ++slice, ring.advance()) {
        const unsigned stage = ring.stage();
        const unsigned column = slice * Tile::kColumns;
        ring.wait_until_read();
        if (new_rows) rows.copy_values(stage, sweep.rows, column);
        if (new_centers) centers.copy_values(stage + Tile::kCentersAt, sweep.centers, column);
        if (slice + 1 == task.slices) {
          if (new_rows) rows.copy_norms(stage + Tile::kRowNormsAt, sweep.rows);
          if (new_centers) centers.copy_norms(stage + Tile::kCenterNormsAt, sweep.centers);
        }
        ring.mark_filled();
      }
    }
  });
  asm volatile("cp.async.wait_all;" ::: "memory");
}

/// A thread's scores for one of its two rows and 8 of 32 centers. As on the CPU they are compared
/// as integers.
struct Line {
  static constexpr unsigned kScores = 8;
  static constexpr unsigned kCenters = 32;

  int score[kScores];

  /// Which of the line's centers score `i` belongs to.
  __device__ static unsigned center(unsigned i) { return offset(i) + threadIdx.x % 4 * 2; }
  __device__ static constexpr unsigned offset(unsigned i) { return i / 2 * 8 + i % 2; }

  [[nodiscard]] __device__ int least() const {
    return __vimin3_s32(__vimin3_s32(score[0], score[1], score[2]),
                        __vimin3_s32(score[3], score[4], score[5]), min(score[6], score[7]));
  }
};

template <class Reader>
__device__ __forceinline__ void read_scores(const Products& products, unsigned tile, unsigned end,
                                            Reader (&readers)[2]) {
#pragma unroll
  for (unsigned at = 0; at < Tile::kCenters; at += Line::kCenters) {
    if (at > 0 && at <= Tile::kCenters / 2 && tile + at >= end) break;
#pragma unroll
    for (unsigned h = 0; h < 2; ++h) {
      Line line;
#pragma unroll
      for (unsigned i = 0; i < Line::kScores; ++i) {
        line.score[i] = __float_as_int(products.of[4 * (at / 8 + i / 2) + 2 * h + i % 2]);
      }
      readers[h].take(line, tile, at / Line::kCenters);
    }
  }
}

/// A thread has a `Reader` for each of its two rows. For each tile of rows it calls `start`; for
/// each tile of centers `take`, on each line, and `end_tile`; and last `finish`.
template <unsigned kSteps, class Reader>
__device__ __forceinline__ void read_stages(const Sweep& sweep, const Task& task, Ring ring,
                                            const typename Reader::Output& output) {
  Products products{};
  Reader readers[2];
  task.for_each_row_tile([&](unsigned first_row) {
    for (unsigned tile = task.first_center; tile < task.end_center; tile += Tile::kCenters) {
      ring.wait_until_filled();
      products.subtract_products<kSteps>(ring.stage(), true);
#pragma unroll 1
      for (unsigned slice = 1; kSteps == 4 && slice < task.slices; ++slice) {
        ring.advance();
        ring.wait_until_filled();
        products.subtract_products<kSteps>(ring.stage(), false);
        products.wait<1>();
        ring.mark_read(ring.turn() - 1);
      }
      products.add_norms(ring.stage());
      // The rows before are finished while the tensor cores work.
      if (tile == task.first_center) {
        Reader::finish(readers, output);
        for (unsigned h = 0; h < 2; ++h)
          readers[h].start(output, task.rows, first_row + Products::row() + 8 * h);
      }
      products.wait<0>();
      ring.mark_read(ring.turn());
      ring.advance();
      read_scores(products, tile, task.end_center, readers);
#pragma unroll
      for (Reader& reader : readers) reader.end_tile(output, sweep, task.rows, tile);
    }
  });
  Reader::finish(readers, output);
}

template <unsigned kSteps, class Reader>
__global__ void __launch_bounds__(Tile::kThreads, 1)
    sweep_tiles(const __grid_constant__ Sweep sweep, unsigned span,
                const __grid_constant__ typename Reader::Output output) {
  extern __shared__ std::byte stages[];
  __shared__ std::uint64_t barriers[2 * Tile::kStages];
  const Ring ring(round_up(__cvta_generic_to_shared(stages), Tile::kAlignment),
                  __cvta_generic_to_shared(barriers));
  if (threadIdx.x == 0) ring.initialize();
  const Task task(sweep, span);
  __syncthreads();
  if (threadIdx.x >= kReaderThreads) {
    if constexpr (kHopper) asm volatile("setmaxnreg.dec.sync.aligned.u32 64;");
    load_stages<kSteps>(sweep, task, ring);
  } else {
    if constexpr (kHopper) asm volatile("setmaxnreg.inc.sync.aligned.u32 104;");
    read_stages<kSteps, Reader>(sweep, task, ring, output);
  }
}

}  // namespace kentron::cuda
