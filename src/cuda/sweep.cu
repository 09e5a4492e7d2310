#include <climits>

#include "cuda/pipeline.cuh"

namespace kentron::cuda {
namespace {

constexpr int kInfinity = 0x7F800000;
constexpr unsigned kNoRow = UINT_MAX;

/// The least of the four threads that share a row.
template <class T>
__device__ T least_in_row(T value) {
  value = min(value, __shfl_xor_sync(kWholeWarp, value, 1));
  return min(value, __shfl_xor_sync(kWholeWarp, value, 2));
}

/// As on the CPU, it ranks only the minima of each line and of each place within the lines.
class NearestReader {
 public:
  using Output = Nearest;

  __device__ void start(Nearest, unsigned rows, unsigned place) {
    *this = {};
    if (place < rows) place_ = place;
  }

  __device__ void take(const Line& line, const Line& next, unsigned tile, unsigned number) {
    for (unsigned i = 0; i < Line::kScores; ++i) {
      columns_.score[i] = __vimin3_s32(columns_.score[i], line.score[i], next.score[i]);
    }
    rank(line.least(), tile + number * Line::kCenters);
    rank(next.least(), tile + (number + 1) * Line::kCenters);
  }

  __device__ void end_tile(Nearest, const Sweep&, unsigned, unsigned) const {}

  __device__ static void finish(NearestReader (&readers)[2], Nearest output) {
    const LeastTwo found[] = {readers[0].merge(), readers[1].merge()};
    for (unsigned h = 0; h < 2; ++h) {
      if (readers[h].place_ != kNoRow) output[readers[h].place_] = found[h];
    }
  }

 private:
  __device__ void rank(int least, unsigned first_center) {
    line_ = least < best_line_ ? first_center : line_;
    second_line_ = min(second_line_, max(best_line_, least));
    best_line_ = min(best_line_, least);
  }

  /// Merges with the row's other threads. The result is that of the one that keeps its `place_`.
  __device__ LeastTwo merge() {
    // A column's number replaces the last five bits of its minimum.
    constexpr int kNumber = Line::kCenters - 1;
    for (unsigned i = 0; i < Line::kScores; ++i) {
      columns_.score[i] = (columns_.score[i] & ~kNumber) | Line::center(i);
    }
    const int own_best = columns_.least();
    const int best = least_in_row(own_best);
    // Counted from just above the best, the best itself wraps round to the top.
    const unsigned base = best + 1;
    unsigned gap = max(second_line_, best + 1) - base;
    for (const int column : columns_.score) gap = __viaddmin_u32(column, -base, gap);
    const unsigned second = base + least_in_row(gap);
    if (own_best != best) place_ = kNoRow;
    return {2 * __int_as_float(best & ~kNumber), 2 * __int_as_float(second & ~kNumber),
            line_ + (best & kNumber)};
  }

  unsigned place_ = kNoRow;
  Line columns_{
      {kInfinity, kInfinity, kInfinity, kInfinity, kInfinity, kInfinity, kInfinity, kInfinity}};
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

  __device__ void take(const Line& line, const Line& next, unsigned, unsigned number) {
    if (min(line.least(), next.least()) > limit_) return;
    unsigned hits = 0;
    for (unsigned i = 0; i < Line::kScores; ++i) {
      if (line.score[i] <= limit_) hits |= 1U << i;
      if (next.score[i] <= limit_) hits |= 1U << (Line::kScores + i);
    }
    hits_ |= std::uint64_t{hits} << (number * Line::kScores);
  }

  __device__ void end_tile(const Candidates& output, const Sweep& sweep, unsigned rows,
                           unsigned tile) {
    if (hits_ != 0 && place_ < rows) {
      const unsigned room = output.room_each(rows);
      unsigned slot = atomicAdd(output.counts + place_, __popcll(hits_));
      for (; hits_ != 0 && slot < room; hits_ &= hits_ - 1) {
        const unsigned bit = __ffsll(hits_) - 1;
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
  std::uint64_t hits_ = 0;
};

/// The blocks share out the centers in up to `parts` parts.
template <class Reader>
void run(const Gpu& gpu, const Sweep& sweep, unsigned parts,
         const typename Reader::Output& output) {
  const unsigned width = sweep.rows.width;
  const auto kernel = width == 16   ? sweep_tiles<1, Reader>
                      : width == 32 ? sweep_tiles<2, Reader>
                                    : sweep_tiles<4, Reader>;
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  const int bytes =
      compiled.ptxVersion == 90 ? HopperShape::kSharedBytes : AmpereShape::kSharedBytes;
  if (compiled.maxDynamicSharedSizeBytes < bytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  }
  const unsigned span = round_up(divide_up(sweep.center_list.count, parts), HopperShape::kCenters);
  parts = divide_up(sweep.center_list.count, span);
  const dim3 blocks(std::max(gpu.processors() / parts, 1U), parts);
  kernel<<<blocks, kSweepThreads, bytes, gpu.stream()>>>(sweep, span, output);
  check(cudaGetLastError());
}

}  // namespace

std::size_t tiles_of(const CenterList& centers) {
  return divide_up(centers.count, HopperShape::kCenters);
}

void nearest_two(const Gpu& gpu, const Sweep& sweep, Nearest nearest) {
  run<NearestReader>(gpu, sweep, 1, nearest);
}

void within(const Gpu& gpu, const Sweep& sweep, const Candidates& candidates) {
  // Too few rows come here to fill the GPU by themselves.
  run<CandidateReader>(gpu, sweep, 4, candidates);
}

}  // namespace kentron::cuda
