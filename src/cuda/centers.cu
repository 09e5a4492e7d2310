#include "cuda/centers.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "cuda/common.cuh"
#include "cuda/staging.hpp"

namespace kentron::cuda {
namespace {

struct Proposal {
  const double* centers;
  double* next;
  std::uint8_t* moved_flags;
  std::int32_t* moved_list;
  /// For each cluster the end of its tally and then its squared move; last, the rows that moved.
  double* report;
  std::size_t report_width;
};

/// Writes a tally's center to `next`; false if it has none. The whole block calls it.
template <class Stored>
__device__ bool find_center(const TallyLayout& layout, const double* tally, bool spherical,
                            double* next) {
  __shared__ double factor;
  const TwoDouble weight = layout.weight(tally);
  if (weight.high == 0) return false;
  for (std::size_t c = threadIdx.x; c < layout.columns; c += blockDim.x) {
    next[c] = static_cast<Stored>(layout.mean(tally, c, weight));
  }
  if (!spherical) return true;
  __syncthreads();
  if (threadIdx.x < kSumLanes) factor = unit_factor<Stored>(next, layout.columns, Team());
  __syncthreads();
  for (std::size_t c = threadIdx.x; c < layout.columns; c += blockDim.x)
    next[c] = static_cast<Stored>(next[c] * factor);
  return factor != 0;
}

/// A block takes each cluster.
template <class Stored>
__global__ void propose_centers(TallyView tallies, bool spherical, Proposal proposal) {
  const TallyLayout& layout = tallies.layout;
  const std::size_t j = blockIdx.x;
  double* tally = tallies.of(j);
  for (std::size_t i = threadIdx.x; i < (tallies.copies - 1) * layout.width(); i += blockDim.x) {
    double& part = tallies.of(j, 1 + i / layout.width())[i % layout.width()];
    if (part != 0) atomicAdd(tally + i % layout.width(), part);
    part = 0;
  }
  __threadfence();
  __syncthreads();

  const double* center = proposal.centers + j * layout.columns;
  double* next = proposal.next + j * layout.columns;
  const bool found = find_center<Stored>(layout, tally, spherical, next);
  bool differs = false;
  for (std::size_t c = threadIdx.x; c < layout.columns; c += blockDim.x) {
    if (!found) next[c] = center[c];
    differs |= next[c] != center[c];
  }
  differs = __syncthreads_or(differs) != 0;
  if (threadIdx.x >= kSumLanes) return;
  const double move = differs ? fmax(squared_distance(center, next, layout.columns, Team()),
                                     std::numeric_limits<double>::denorm_min())
                              : 0;
  if (threadIdx.x != 0) return;
  double* report = proposal.report + j * proposal.report_width;
  for (std::size_t i = layout.weight_at(); i < layout.width(); ++i) *report++ = tally[i];
  *report = move;
  proposal.moved_flags[j] = differs;
  if (differs) proposal.moved_list[atomicAdd(proposal.moved_list + tallies.k, 1)] = j;
  if (j + 1 < tallies.k) return;
  report[1] = *tallies.moved;
  *tallies.moved = 0;
}

__global__ void widen(const float* from, std::size_t count, double* to) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) to[i] = from[i];
}

}  // namespace

Centers::Centers(Context& context, const Gpu& gpu, const HalfFrame& frame,
                 const MatrixView& centers)
    : context_(context), gpu_(gpu), frame_(frame), k_(centers.rows), columns_(centers.columns) {
  const bool narrow = centers.type == ElementType::float32;
  gpu.wait();
  upload(context, (narrow ? next_ : values_).data(), centers.data, k_ * centers.row_bytes());
  if (narrow)
    launch(gpu, widen, values_.size(), reinterpret_cast<const float*>(next_.data()), values_.size(),
           values_.data());
  frame.pack_centers({values_.data(), k_, columns_}, halves(), nullptr);
}

void Centers::read(Matrix& centers) const {
  gpu_.wait();
  download(context_, centers.values.data(), values_.data(), values_.size() * sizeof(double));
}

Pass Centers::propose(const Space& space, const TallyView& tallies) {
  const TallyLayout& layout = space.layout();
  const std::size_t width = layout.width() - layout.weight_at() + 1;
  if (report_.size() == 0) report_ = Array<double>(gpu_, k_ * width + 1);
  moved_list_.fill(0);
  const auto kernel = space.survey().type == ElementType::float32 ? propose_centers<float>
                                                                  : propose_centers<double>;
  const unsigned threads =
      std::min<std::size_t>(round_up(columns_ * tallies.copies, kWarp), kBlockThreads);
  kernel<<<k_, threads, 0, gpu_.stream()>>>(tallies, space.metric() == Metric::cosine,
                                            {values_.data(), next_.data(), moved_flags_.data(),
                                             moved_list_.data(), report_.data(), width});
  check(cudaGetLastError());
  // The halves are not read again unless the proposal is accepted.
  frame_.pack_centers({next_.data(), k_, columns_}, halves(), moved_flags_.data());
  const std::vector<double> report = report_.read();
  moves_.resize(k_);
  for (std::size_t j = 0; j < k_; ++j) moves_[j] = report[(j + 1) * width - 1];
  return Pass::read(static_cast<std::size_t>(report.back()), layout, report.data(), width, k_);
}

std::vector<double> Centers::accept() {
  std::swap(values_, next_);
  moved_count_ = k_ - std::count(moves_.begin(), moves_.end(), 0.0);
  return std::move(moves_);
}

}  // namespace kentron::cuda
