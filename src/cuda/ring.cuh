#pragma once

#include "cuda/tensor_core.cuh"

namespace kentron::cuda {

constexpr unsigned kReaderThreads = Tile::kReaders * kWarpgroup;
constexpr unsigned kLoaderThreads = kWarpgroup;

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
        "mbarrier.try_wait.parity.shared.b64 done, [%0], %1, 1000000;"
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

}  // namespace kentron::cuda
