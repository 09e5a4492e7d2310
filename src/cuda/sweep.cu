#include <climits>

#include "cuda/pipeline.cuh"

namespace kentron::cuda {
namespace {

constexpr int kInfinity = 0x7F800000;
constexpr unsigned kNoRow = UINT_MAX;

/// Comparisons run at half the rate of other instructions, and bound the whole sweep on short rows.
/// So it ranks only the lines' minima, and keeps a copy of the best line to look into at the end.
class NearestReader {
 public:
  using Output = Nearest;

  __device__ void start(Nearest, unsigned rows, unsigned place) {
    place_ = place < rows ? blockIdx.y * rows + place : kNoRow;
    best_line_ = second_line_ = kInfinity;
  }

  __device__ void take(const Line& line, unsigned tile, unsigned number) {
    const int least = line.least();
    for (unsigned i = 0; i < Line::kScores; ++i) {
      // Adding zero copies on the floating-point units; a plain choice would take the comparing
      // ones.
      asm("{ .reg .pred wins; setp.le.s32 wins, %2, %3; @wins add.f32 %0, %1, 0f00000000; }"
          : "+r"(kept_.score[i])
          : "r"(line.score[i]), "r"(least), "r"(best_line_));
    }
    line_ = least <= best_line_ ? tile + number * Line::kCenters : line_;
    second_line_ = min(second_line_, max(best_line_, least));
    best_line_ = min(best_line_, least);
  }

  __device__ void end_tile(Nearest, const Sweep&, unsigned, unsigned) const {}

  __device__ static void finish(NearestReader (&readers)[2], Nearest output) {
    const LeastTwo found[] = {readers[0].merge(), readers[1].merge()};
    for (unsigned h = 0; h < 2; ++h) {
      if (readers[h].place_ != kNoRow) output[readers[h].place_] = found[h];
    }
  }

 private:
  /// Merges with the row's other threads. The result is that of the one that keeps its `place_`.
  __device__ LeastTwo merge() {
    // A center's number in the line replaces the last five bits of its score.
    constexpr int kNumber = Line::kCenters - 1;
    int keys[Line::kScores];
    for (unsigned i = 0; i < Line::kScores; ++i) {
      asm("lop3.b32 %0, %1, %2, %3, 0xEA;"
          : "=r"(keys[i])
          : "r"(kept_.score[i]), "r"(~kNumber), "r"(Line::offset(i)));
    }
    int best = INT_MAX;
    int second = second_line_;
    for (unsigned i = 0; i < Line::kScores; i += 2) {
      const int lower = min(keys[i], keys[i + 1]);
      second = __vimin3_s32(second, max(keys[i], keys[i + 1]), i > 0 ? max(best, lower) : second);
      best = min(best, lower);
    }
    const int own_best = best += Line::center(0);
    for (unsigned apart = 1; apart <= 2; apart *= 2) {
      const int other = __shfl_xor_sync(kWholeWarp, best, apart);
      second = __vimin3_s32(second, __shfl_xor_sync(kWholeWarp, second, apart), max(best, other));
      best = min(best, other);
    }
    if (own_best != best) place_ = kNoRow;
    return {2 * __int_as_float(best & ~kNumber), 2 * __int_as_float(second & ~kNumber),
            line_ + (best & kNumber)};
  }

  unsigned place_ = kNoRow;
  Line kept_{};
  int best_line_ = kInfinity;
  int second_line_ = kInfinity;
  unsigned line_ = 0;
};

class CandidateReader {
 public:
  using Output = Candidates;

  __device__ void start(const Candidates& output, unsigned rows, unsigned place) {
    place_ = place;
    limit_ = place < rows ? __float_as_int(output.limits[place] / 2) : INT_MIN;
  }

  __device__ void take(const Line& line, unsigned, unsigned number) {
    if (line.least() > limit_) return;
    for (unsigned i = 0; i < Line::kScores; ++i) {
      if (line.score[i] <= limit_) hits_ |= 1U << (number * Line::kScores + i);
    }
  }

  __device__ void end_tile(const Candidates& output, const Sweep& sweep, unsigned rows,
                           unsigned tile) {
    if (hits_ != 0 && place_ < rows) {
      const unsigned room = output.room_each(rows);
      unsigned slot = atomicAdd(output.counts + place_, __popc(hits_));
      for (; hits_ != 0 && slot < room; hits_ &= hits_ - 1) {
        const unsigned bit = __ffs(hits_) - 1;
        output.centers[place_ * room + slot++] =
            sweep.center_list[tile + bit / Line::kScores * Line::kCenters +
                              Line::center(bit % Line::kScores)];
      }
    }
    hits_ = 0;
  }

  __device__ static void finish(CandidateReader (&)[2], const Candidates&) {}

 private:
  unsigned place_ = kNoRow;
  int limit_ = INT_MIN;
  unsigned hits_ = 0;
};

/// Returns in how many parts, up to `parts`, the blocks share out the centers.
template <class Reader>
unsigned run(const Gpu& gpu, const Sweep& sweep, unsigned parts,
             const typename Reader::Output& output) {
  const unsigned width = sweep.rows.width;
  const auto kernel = width == 16   ? sweep_tiles<1, Reader>
                      : width == 32 ? sweep_tiles<2, Reader>
                                    : sweep_tiles<4, Reader>;
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  const bool hopper = compiled.maxThreadsPerBlock >= int{HopperShape::kThreads};
  const unsigned threads = hopper ? HopperShape::kThreads : AmpereShape::kThreads;
  const int bytes = hopper ? HopperShape::kSharedBytes : AmpereShape::kSharedBytes;
  if (compiled.maxDynamicSharedSizeBytes < bytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  }
  const unsigned span = round_up(divide_up(sweep.center_list.count, parts), kTileCenters);
  parts = divide_up(sweep.center_list.count, span);
  const dim3 blocks(std::max(gpu.processors() / parts, 1U), parts);
  kernel<<<blocks, threads, bytes, gpu.stream()>>>(sweep, span, output);
  check(cudaGetLastError());
  return parts;
}

}  // namespace

std::size_t tiles_of(const CenterList& centers) { return divide_up(centers.count, kTileCenters); }

unsigned most_parts(unsigned width) {
  constexpr unsigned kColumnsInCache = 192;
  return std::clamp(width / kColumnsInCache, 1U, 12U);
}

unsigned nearest_two(const Gpu& gpu, const Sweep& sweep, Nearest nearest) {
  return run<NearestReader>(gpu, sweep, most_parts(sweep.rows.width), nearest);
}

void within(const Gpu& gpu, const Sweep& sweep, const Candidates& candidates) {
  // Too few rows come here to fill the GPU by themselves.
  run<CandidateReader>(gpu, sweep, std::max(most_parts(sweep.rows.width), 8U), candidates);
}

}  // namespace kentron::cuda
