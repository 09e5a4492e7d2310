#pragma once

// The kernel of all sweeps. One warpgroup gathers listed rows and centers into a ring of stages;
// two more multiply them, and hand the scores to a reader while they are still in registers.

#include "cuda/sweep.hpp"
#include "cuda/tensor_core.cuh"

namespace kentron::cuda {

constexpr unsigned kReaderThreads = 256;
constexpr unsigned kLoaderThreads = 128;
constexpr unsigned kSweepThreads = kReaderThreads + kLoaderThreads;

/// A thread's place in the ring. Each stage has one barrier for "filled" and one for "read".
class Ring {
 public:
  __device__ Ring(unsigned stages, unsigned barriers) : stages_(stages), barriers_(barriers) {}

  __device__ void initialize() const {
    for (unsigned i = 0; i < Tile::kStages; ++i) {
      asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barriers_ + 16 * i),
                   "n"(kLoaderThreads));
      asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barriers_ + 16 * i + 8),
                   "n"(kReaderThreads / kWarp));
    }
  }

  [[nodiscard]] __device__ unsigned turn() const { return turn_; }
  [[nodiscard]] __device__ unsigned stage() const {
    return stages_ + turn_ % Tile::kStages * Tile::kStageBytes;
  }
  __device__ void advance() { ++turn_; }

  __device__ void wait_until_filled() const { wait(filled(turn_), turn_ / Tile::kStages % 2); }
  __device__ void wait_until_read() const {
    wait(filled(turn_) + 8, 1 - turn_ / Tile::kStages % 2);
  }

  /// Takes effect when this thread's copies have landed.
  __device__ void mark_filled() const {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(filled(turn_)) : "memory");
  }
  __device__ void mark_read(unsigned turn) const {
    __syncwarp();
    if (threadIdx.x % kWarp != 0) return;
    asm volatile(
        "{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::"r"(filled(turn) + 8)
        : "memory");
  }

 private:
  [[nodiscard]] __device__ unsigned filled(unsigned turn) const {
    return barriers_ + turn % Tile::kStages * 16;
  }

  __device__ static void wait(unsigned barrier, unsigned parity) {
    asm volatile(
        "{ .reg .pred done; again:"
#if __CUDA_ARCH__ >= 900
        "mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
#else
        "mbarrier.test_wait.parity.shared.b64 done, [%0], %1;"
#endif
        "@!done bra again; }" ::"r"(barrier),
        "r"(parity)
        : "memory");
  }

  unsigned stages_;
  unsigned barriers_;
  unsigned turn_ = 0;
};

/// Calls `work(first_row, first_center, end_center)` for this block's share: each time one tile of
/// rows against up to `span` centers.
template <class Work>
__device__ __forceinline__ void for_each_item(const Sweep& sweep, unsigned rows, unsigned span,
                                              const Work& work) {
  const unsigned spans = (sweep.center_count + span - 1) / span;
  const unsigned items = (rows + Tile::kRows - 1) / Tile::kRows * spans;
  for (unsigned item = blockIdx.x; item < items; item += gridDim.x) {
    const unsigned first = item % spans * span;
    work(item / spans * Tile::kRows, first, min(first + span, sweep.center_count));
  }
}

template <unsigned kSteps>
__device__ __forceinline__ void load_stages(const Sweep& sweep, unsigned rows, unsigned span,
                                            Ring ring) {
  constexpr unsigned kLinesAtOnce = kLoaderThreads / 8;
  const unsigned thread = threadIdx.x - kReaderThreads;
  const unsigned piece = thread % 8;
  const unsigned width = sweep.rows.width;
  const unsigned slices = (width + Tile::kColumns - 1) / Tile::kColumns;
  const auto copy = [&](unsigned to, const Halves& from, const auto& lines, unsigned column) {
    if (piece >= 2 * kSteps) return;
#pragma unroll
    for (unsigned i = 0; i < sizeof lines / sizeof lines[0]; ++i) {
      asm volatile(
          "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to + Tile::piece_at(thread / 8, piece) +
                                                            i * kLinesAtOnce * Tile::kLineBytes),
          "l"(from.values + std::size_t{lines[i]} * width + column + 8 * piece)
          : "memory");
    }
  };
  // Where the ring comes round to the same data, a stage still holds it.
  const unsigned turns_each = (sweep.center_count + Tile::kCenters - 1) / Tile::kCenters * slices;
  const bool rows_recur = Tile::kStages % slices == 0;
  const bool centers_recur = span >= sweep.center_count && Tile::kStages % turns_each == 0;

  for_each_item(sweep, rows, span, [&](unsigned first_row, unsigned first_center, unsigned end) {
    const unsigned first_turn = ring.turn();
    unsigned row[Tile::kRows / kLinesAtOnce];
#pragma unroll
    for (unsigned i = 0; i < Tile::kRows / kLinesAtOnce; ++i) {
      row[i] = sweep.row_list[min(first_row + thread / 8 + i * kLinesAtOnce, rows - 1)];
    }
    for (unsigned tile = first_center; tile < end; tile += Tile::kCenters) {
      const bool has_centers = centers_recur && ring.turn() >= Tile::kStages;
      const std::int32_t* list = sweep.center_list + tile;
      unsigned center[Tile::kCenters / kLinesAtOnce];
      unsigned norm_of[Tile::kCenters / kLoaderThreads];
      if (!has_centers) {
#pragma unroll
        for (unsigned i = 0; i < Tile::kCenters / kLinesAtOnce; ++i) {
          center[i] = __ldg(list + thread / 8 + i * kLinesAtOnce);
        }
#pragma unroll
        for (unsigned i = 0; i < Tile::kCenters / kLoaderThreads; ++i) {
          norm_of[i] = __ldg(list + thread + i * kLoaderThreads);
        }
      }
      for (unsigned column = 0; column < width; column += Tile::kColumns, ring.advance()) {
        ring.wait_until_read();
        if (!rows_recur || ring.turn() - first_turn < Tile::kStages) {
          copy(ring.stage(), sweep.rows, row, column);
        }
        if (!has_centers) copy(ring.stage() + Tile::kCentersAt, sweep.centers, center, column);
        if (!has_centers && column + Tile::kColumns >= width) {
#pragma unroll
          for (unsigned i = 0; i < Tile::kCenters / kLoaderThreads; ++i) {
            asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(
                             ring.stage() + Tile::kNormsAt + 4 * (thread + i * kLoaderThreads)),
                         "l"(sweep.centers.norms + norm_of[i])
                         : "memory");
          }
        }
        ring.mark_filled();
      }
    }
  });
  asm volatile("cp.async.wait_all;" ::: "memory");
}

/// A thread's scores for one of its two rows and 8 of 32 centers.
struct Line {
  static constexpr unsigned kScores = 8;
  static constexpr unsigned kCenters = 32;

  float score[kScores];

  /// How far the center of score `i` lies from that of score 0 in the list.
  __device__ static unsigned offset(unsigned i) { return i / 2 * 8 + i % 2; }

  [[nodiscard]] __device__ float least() const {
    return fminf(fminf(fminf(score[0], score[1]), fminf(score[2], score[3])),
                 fminf(fminf(score[4], score[5]), fminf(score[6], score[7])));
  }
};

/// For each of its rows, a thread makes `Reader(output, sweep, rows, place)`, calls its
/// `take(line, first_center)` for each line, and then its `finish()`.
template <unsigned kSteps, class Reader>
__device__ __forceinline__ void read_stages(const Sweep& sweep, unsigned rows, unsigned span,
                                            Ring ring, const typename Reader::Output& output) {
  const unsigned lane = threadIdx.x % kWarp;
  Products products{};
  for_each_item(sweep, rows, span, [&](unsigned first_row, unsigned first_center, unsigned end) {
    const unsigned place = first_row + threadIdx.x / kWarp * 16 + lane / 4;
    Reader readers[2] = {{output, sweep, rows, place}, {output, sweep, rows, place + 8}};
    for (unsigned tile = first_center; tile < end; tile += Tile::kCenters) {
      ring.wait_until_filled();
      products.multiply<kSteps>(ring.stage(), true);
      for (unsigned column = Tile::kColumns; kSteps == 4 && column < sweep.rows.width;
           column += Tile::kColumns) {
        ring.advance();
        ring.wait_until_filled();
        products.multiply<kSteps>(ring.stage(), false);
        products.wait<1>();
        ring.mark_read(ring.turn() - 1);
      }
      products.wait<0>();
      const auto* norms =
          static_cast<const float2*>(__cvta_shared_to_generic(ring.stage() + Tile::kNormsAt)) +
          lane % 4;
#pragma unroll
      for (unsigned at = 0; at < Tile::kCenters; at += Line::kCenters) {
        if (at % (4 * Line::kCenters) == 0 && at > 0 && tile + at >= end) break;
        Line lines[2];
#pragma unroll
        for (unsigned i = 0; i < Line::kScores; i += 2) {
          const unsigned j = at / 8 + i / 2;
          const float2 norm = norms[4 * j];
#pragma unroll
          for (unsigned h = 0; h < 2; ++h) {
            lines[h].score[i] = fmaf(-2, products.of[4 * j + 2 * h], norm.x);
            lines[h].score[i + 1] = fmaf(-2, products.of[4 * j + 2 * h + 1], norm.y);
          }
        }
#pragma unroll
        for (unsigned h = 0; h < 2; ++h) readers[h].take(lines[h], tile + at + 2 * (lane % 4));
      }
      ring.mark_read(ring.turn());
      ring.advance();
    }
#pragma unroll
    for (Reader& reader : readers) reader.finish();
  });
}

template <unsigned kSteps, class Reader>
__global__ void __launch_bounds__(kSweepThreads, 1)
    sweep_tiles(const __grid_constant__ Sweep sweep, unsigned span,
                const __grid_constant__ typename Reader::Output output) {
  extern __shared__ std::byte stages[];
  __shared__ std::uint64_t barriers[2 * Tile::kStages];
  const Ring ring(round_up(__cvta_generic_to_shared(stages), Tile::kAlignment),
                  __cvta_generic_to_shared(barriers));
  if (threadIdx.x == 0) ring.initialize();
  __syncthreads();
  const unsigned rows = sweep.row_list.size();
  if (threadIdx.x >= kReaderThreads) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    asm volatile("setmaxnreg.dec.sync.aligned.u32 120;");
#endif
    load_stages<kSteps>(sweep, rows, span, ring);
  } else {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    asm volatile("setmaxnreg.inc.sync.aligned.u32 192;");
#endif
    read_stages<kSteps, Reader>(sweep, rows, span, ring, output);
  }
}

}  // namespace kentron::cuda
