#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/distance.hpp"
#include "base/integers.hpp"
#include "cuda/runtime.hpp"

namespace kentron::cuda {

constexpr unsigned kWarp = 32;
constexpr unsigned kWholeWarp = 0xFFFFFFFF;
constexpr unsigned kBlockThreads = 256;

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::size_t thread_count() { return std::size_t{gridDim.x} * blockDim.x; }

/// Eight threads that work on one row together, one for each lane of the reference sums.
struct Team {
  __device__ static unsigned lane() { return threadIdx.x % kSumLanes; }
  __device__ static std::size_t index() { return thread_index() / kSumLanes; }
  __device__ static std::size_t count() { return thread_count() / kSumLanes; }
  __device__ static unsigned mask() { return 0xFFU << (threadIdx.x % kWarp - lane()); }

  __device__ static double fold(double sum) {
    for (unsigned half = kSumLanes / 2; half > 0; half /= 2)
      sum += __shfl_xor_sync(mask(), sum, half);
    return sum;
  }

  /// Makes the terms before it adds them, so that their loads are in flight together.
  template <unsigned kCount, class Term>
  __device__ static void add_batch(double& sum, unsigned& at, const Term& term) {
    double terms[kCount];
    for (unsigned i = 0; i < kCount; ++i) terms[i] = term(std::size_t{at} + i * kSumLanes);
    for (const double one : terms) sum += one;
    at += kCount * kSumLanes;
  }

  /// Adds as `InOrder` does. Each of the threads gets the sum.
  template <class Term>
  __device__ double operator()(std::size_t terms, const Term& term) const {
    const auto whole = static_cast<unsigned>(terms - terms % kSumLanes);
    double sum = 0;
    unsigned at = lane();
#pragma unroll 1
    while (at + 11 * kSumLanes < whole) add_batch<12>(sum, at, term);
#pragma unroll 1
    while (at + 3 * kSumLanes < whole) add_batch<4>(sum, at, term);
#pragma unroll 1
    while (at < whole) add_batch<1>(sum, at, term);
    sum = fold(sum);
#pragma unroll 1
    for (unsigned j = whole; j < terms; ++j) sum += term(j);
    return sum;
  }
};

/// Gathers a block's additions to a list in shared memory, since atomics on the list's length take
/// turns. All of the block's threads call `open` and `close`. A list has `length` and `write`.
template <class Entry>
class Batch {
 public:
  __device__ void open() {
    if (threadIdx.x == 0) count_ = 0;
    __syncthreads();
  }

  template <class List>
  __device__ void add(const List& list, const Entry& entry) {
    const unsigned place = atomicAdd(&count_, 1);
    if (place < kRoom) {
      entries_[place] = entry;
    } else {
      list.write(atomicAdd(list.length, 1), entry);
    }
  }

  template <class List>
  __device__ void close(const List& list) {
    __syncthreads();
    const unsigned count = min(count_, kRoom);
    if (threadIdx.x == 0 && count > 0) first_ = atomicAdd(list.length, count);
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) list.write(first_ + i, entries_[i]);
  }

 private:
  static constexpr unsigned kRoom = 1024;

  unsigned count_;
  unsigned first_;
  Entry entries_[kRoom];
};

/// Launches a kernel that strides over work for `threads` threads.
template <class... Parameters, class... Arguments>
void launch(const Gpu& gpu, void (*kernel)(Parameters...), std::size_t threads,
            const Arguments&... arguments) {
  const std::size_t blocks =
      std::min<std::size_t>(divide_up(threads, kBlockThreads), 32 * gpu.processors());
  if (blocks == 0) return;
  kernel<<<blocks, kBlockThreads, 0, gpu.stream()>>>(arguments...);
  check(cudaGetLastError());
}

/// Runs one of CUB's algorithms, which are called once to size their scratch memory.
template <class Algorithm>
void with_scratch(const Gpu& gpu, const Algorithm& algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  const Array<std::byte> scratch(gpu, bytes);
  check(algorithm(scratch.data(), bytes));
}

}  // namespace kentron::cuda
