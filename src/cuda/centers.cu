#include "cuda/centers.hpp"

#include <algorithm>
#include <limits>

#include "cuda/common.cuh"
#include "cuda/staging.hpp"
#include "cuda/sweep.hpp"

namespace kentron::cuda {
namespace {

/// A block takes each cluster. Its first team takes the sums along the center.
template <class Stored>
__global__ void move_centers(TallyLayout layout, const double* sums, std::uint8_t* changed,
                             bool spherical, double* centers, double* nexts, double* moves) {
  __shared__ double factor;
  const std::size_t j = blockIdx.x;
  const std::size_t columns = layout.columns;
  const double* tally = sums + j * layout.width();
  double* center = centers + j * columns;
  double* next = nexts + j * columns;
  const TwoDouble weight = layout.weight(tally);
  const bool stale = __syncthreads_or(changed[j]) != 0;
  if (threadIdx.x == 0) moves[j] = changed[j] = 0;
  if (!stale || weight.high == 0) return;

  for (std::size_t c = threadIdx.x; c < columns; c += blockDim.x) {
    next[c] = static_cast<Stored>(layout.mean(tally, c, weight));
  }
  if (spherical) {
    __syncthreads();
    if (threadIdx.x < kSumLanes) factor = unit_factor<Stored>(next, columns, Team());
    __syncthreads();
    if (factor == 0) return;
    for (std::size_t c = threadIdx.x; c < columns; c += blockDim.x)
      next[c] = static_cast<Stored>(next[c] * factor);
  }
  bool differs = false;
  for (std::size_t c = threadIdx.x; c < columns; c += blockDim.x) differs |= next[c] != center[c];
  differs = __syncthreads_or(differs) != 0;
  if (threadIdx.x < kSumLanes && differs) {
    moves[j] = fmax(squared_distance(center, next, columns, Team()),
                    std::numeric_limits<double>::denorm_min());
  }
  __syncthreads();
  for (std::size_t c = threadIdx.x; c < columns; c += blockDim.x) center[c] = next[c];
}

__global__ void make_far(Halves halves, std::size_t row) {
  for (std::size_t c = thread_index(); c < halves.width; c += thread_count())
    halves.values[row * halves.width + c] = 0;
  halves.norms[row] = INFINITY;
}

/// The indices of the marked centers, filled up with the one that follows all centers.
std::vector<std::int32_t> list_of(const std::vector<std::uint8_t>& marked) {
  std::vector<std::int32_t> list;
  for (std::size_t j = 0; j < marked.size(); ++j) {
    if (marked[j] != 0) list.push_back(static_cast<std::int32_t>(j));
  }
  list.resize(round_up(list.size(), kCenterListUnit), static_cast<std::int32_t>(marked.size()));
  return list;
}

}  // namespace

Centers::Centers(Context& context, const Gpu& gpu, const HalfFrame& frame, const Matrix& centers)
    : context_(context),
      gpu_(gpu),
      frame_(frame),
      k_(centers.rows),
      columns_(centers.columns),
      moved_(k_, 1) {
  all_ = Array<std::int32_t>(gpu, list_of(moved_));
  moved_list_ = Array<std::int32_t>(gpu, all_.size());
  gpu.wait();
  upload(context, values_.data(), centers.values.data(), values_.size() * sizeof(double));
  launch(gpu, make_far, halves().width, halves(), k_);
  publish_moved();
}

Matrix Centers::read() const {
  Matrix centers(0, columns_);
  centers.values = large_vector<double>(values_.size());
  centers.rows = k_;
  gpu_.wait();
  download(context_, centers.values.data(), values_.data(), values_.size() * sizeof(double));
  return centers;
}

std::vector<double> Centers::recenter(const Space& space, const Tallies& tallies) {
  const auto kernel =
      space.survey().type == ElementType::float32 ? move_centers<float> : move_centers<double>;
  const unsigned threads = std::min<std::size_t>(round_up(columns_, kWarp), kBlockThreads);
  kernel<<<k_, threads, 0, gpu_.stream()>>>(
      space.layout(), tallies.sums().data(), tallies.changed().data(),
      space.metric() == Metric::cosine, values_.data(), next_.data(), moves_.data());
  check(cudaGetLastError());
  std::vector<double> moves = moves_.read();
  for (std::size_t j = 0; j < k_; ++j) moved_[j] |= moves[j] > 0 ? 1 : 0;
  publish_moved();
  return moves;
}

void Centers::publish_moved() {
  moved_count_ = std::count(moved_.begin(), moved_.end(), 1);
  moved_flags_.write(moved_);
  frame_.pack({values_.data(), k_, columns_}, halves(), moved_flags_.data());
  if (moved_count_ > 0) moved_list_.write(list_of(moved_));
}

void Centers::mark_seen() {
  std::fill(moved_.begin(), moved_.end(), 0);
  moved_count_ = 0;
}

}  // namespace kentron::cuda
