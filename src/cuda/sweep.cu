#include "cuda/pipeline.cuh"

namespace kentron::cuda {
namespace {

struct LeastTwo {
  float best = INFINITY;
  float second = INFINITY;
  unsigned tag = 0;

  __device__ void take(float score, unsigned its_tag) {
    tag = score < best ? its_tag : tag;
    second = fminf(second, fmaxf(best, score));
    best = fminf(best, score);
  }
};

/// As on the CPU, it ranks only the minima of each line and of each place within the lines.
class NearestReader {
 public:
  using Output = Nearest;

  __device__ NearestReader(const Nearest& output, const Sweep&, unsigned rows, unsigned place)
      : output_(output), place_(place), listed_(place < rows) {
    for (float& column : columns_) column = INFINITY;
  }

  __device__ void take(const Line& line, unsigned first_center) {
    for (unsigned i = 0; i < Line::kScores; ++i) columns_[i] = fminf(columns_[i], line.score[i]);
    lines_.take(line.least(), first_center);
  }

  __device__ void finish() const {
    LeastTwo all{columns_[0]};
    for (unsigned i = 1; i < Line::kScores; ++i) all.take(columns_[i], Line::offset(i));
    all.second = fminf(all.second, lines_.second);
    all.tag += lines_.tag;
    // Four neighboring threads share a row.
    for (unsigned apart = 1; apart <= 2; apart *= 2) {
      all.second = fminf(all.second, __shfl_xor_sync(kWholeWarp, all.second, apart));
      all.take(__shfl_xor_sync(kWholeWarp, all.best, apart),
               __shfl_xor_sync(kWholeWarp, all.tag, apart));
    }
    if (!listed_ || threadIdx.x % 4 != 0) return;
    output_.best[place_] = all.best;
    output_.second[place_] = all.second;
    output_.place[place_] = all.tag;
  }

 private:
  const Nearest& output_;
  unsigned place_;
  bool listed_;
  float columns_[Line::kScores];
  LeastTwo lines_;
};

class CandidateReader {
 public:
  using Output = Candidates;

  __device__ CandidateReader(const Candidates& output, const Sweep& sweep, unsigned rows,
                             unsigned place)
      : output_(output),
        sweep_(sweep),
        place_(place),
        room_(output.room_each(rows)),
        limit_(place < rows ? output.limits[place] : -INFINITY) {}

  __device__ void take(const Line& line, unsigned first_center) const {
    if (line.least() > limit_) return;
    unsigned hits = 0;
    for (unsigned i = 0; i < Line::kScores; ++i) hits |= line.score[i] <= limit_ ? 1U << i : 0;
    for (unsigned slot = atomicAdd(output_.counts + place_, __popc(hits));
         hits != 0 && slot < room_; hits &= hits - 1) {
      output_.centers[std::size_t{place_} * room_ + slot++] =
          sweep_.center_list[first_center + Line::offset(__ffs(hits) - 1)];
    }
  }

  __device__ void finish() const {}

 private:
  const Candidates& output_;
  const Sweep& sweep_;
  unsigned place_;
  unsigned room_;
  float limit_;
};

template <class Reader>
void run(const Gpu& gpu, const Sweep& sweep, std::size_t span,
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
  kernel<<<gpu.processors(), kSweepThreads, bytes, gpu.stream()>>>(
      sweep, round_up(span, kCenterListUnit), output);
  check(cudaGetLastError());
}

}  // namespace

void nearest_two(const Gpu& gpu, const Sweep& sweep, const Nearest& nearest) {
  run<NearestReader>(gpu, sweep, sweep.center_count, nearest);
}

void within(const Gpu& gpu, const Sweep& sweep, const Candidates& candidates) {
  // Few rows come here, so the centers are shared out too.
  constexpr std::size_t kParts = 4;
  run<CandidateReader>(gpu, sweep, divide_up(sweep.center_count, kParts), candidates);
}

}  // namespace kentron::cuda
