#pragma once

// A stage of the sweep in shared memory, and its product on the tensor cores: by warpgroup
// instructions on Hopper, and by warp instructions on all other GPUs from Ampere on.

#include <cstdint>

#include "cuda/common.cuh"

namespace kentron::cuda {

/// The layout of a ring of stages. A stage holds 64 columns of a tile of rows and of a tile of
/// centers, and the centers' norms. A line's 16-byte pieces are swizzled against bank conflicts.
template <unsigned kTileCenters, unsigned kRingStages>
struct Shape {
  static constexpr unsigned kRows = 128;
  static constexpr unsigned kCenters = kTileCenters;
  static constexpr unsigned kColumns = 64;
  static constexpr unsigned kStages = kRingStages;
  static constexpr unsigned kLineBytes = 2 * kColumns;
  static constexpr unsigned kAlignment = 8 * kLineBytes;
  static constexpr unsigned kCentersAt = kRows * kLineBytes;
  static constexpr unsigned kNormsAt = kCentersAt + kCenters * kLineBytes;
  static constexpr unsigned kStageBytes = round_up(kNormsAt + 4 * kCenters, kAlignment);
  static constexpr unsigned kSharedBytes = kStages * kStageBytes + kAlignment;

  __device__ static unsigned piece_at(unsigned line, unsigned piece) {
    return line * kLineBytes + (piece ^ (line % 8)) * 16;
  }
};

using HopperShape = Shape<256, 4>;
using AmpereShape = Shape<128, 2>;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
using Tile = HopperShape;
#else
using Tile = AmpereShape;
#endif

/// A warp's dot products of 16 rows with a tile of centers. Entry `4 j + 2 h + e` of a thread is
/// that of row `lane / 4 + 8 h` and center `8 j + 2 (lane % 4) + e`.
struct Products {
  float of[Tile::kCenters / 2];

  /// Starts to add the products of a stage's first `16 * kSteps` columns, or to set them if
  /// `first`.
  template <unsigned kSteps>
  __device__ __forceinline__ void multiply(unsigned stage, bool first);

  /// Waits until no more than `kPending` stages are being read.
  template <int kPending>
  __device__ __forceinline__ void wait();
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

#define KENTRON_4(i) "+f"(of[i]), "+f"(of[(i) + 1]), "+f"(of[(i) + 2]), "+f"(of[(i) + 3])
#define KENTRON_16(i) KENTRON_4(i), KENTRON_4((i) + 4), KENTRON_4((i) + 8), KENTRON_4((i) + 12)
#define KENTRON_64(i) \
  KENTRON_16(i), KENTRON_16((i) + 16), KENTRON_16((i) + 32), KENTRON_16((i) + 48)

template <unsigned kSteps>
__device__ __forceinline__ void Products::multiply(unsigned stage, bool first) {
  const auto descriptor = [](unsigned address) {
    constexpr std::uint64_t kSwizzled =
        1ULL << 62 | std::uint64_t{Tile::kAlignment / 16} << 32 | 1 << 16;
    return kSwizzled | (address & 0x3FFFF) / 16;
  };
  const std::uint64_t rows = descriptor(stage + threadIdx.x / 128 * 64 * Tile::kLineBytes);
  const std::uint64_t centers = descriptor(stage + Tile::kCentersAt);
  asm volatile("fence.proxy.async.shared::cta; wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (unsigned step = 0; step < kSteps; ++step) {
    asm volatile(
        "{ .reg .pred add; setp.ne.b32 add, %130, 0;"
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
        "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
        "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
        "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
        "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "
        "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
        "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
        "%128, %129, add, 1, 1, 0, 0; }"
        : KENTRON_64(0), KENTRON_64(64)
        : "l"(rows + 2 * step), "l"(centers + 2 * step), "r"(int{step > 0 || !first}));
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int kPending>
__device__ __forceinline__ void Products::wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
  // Keeps the compiler from reading the products before the wait.
  if (kPending == 0) asm volatile("" : KENTRON_64(0), KENTRON_64(64)::"memory");
}

#else

template <unsigned kSteps>
__device__ __forceinline__ void Products::multiply(unsigned stage, bool first) {
  const auto load = [](unsigned address) {
    uint4 fragment;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(fragment.x), "=r"(fragment.y), "=r"(fragment.z), "=r"(fragment.w)
                 : "r"(address)
                 : "memory");
    return fragment;
  };
  const auto add = [](float* sums, uint4 rows, unsigned low, unsigned high) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(rows.x), "r"(rows.y), "r"(rows.z), "r"(rows.w), "r"(low), "r"(high));
  };
  if (first) *this = {};
  const unsigned lane = threadIdx.x % kWarp;
#pragma unroll
  for (unsigned step = 0; step < kSteps; ++step) {
    const uint4 rows =
        load(stage + Tile::piece_at(threadIdx.x / kWarp * 16 + lane % 16, 2 * step + lane / 16));
#pragma unroll
    for (unsigned j = 0; j < Tile::kCenters / 8; j += 2) {
      const unsigned line = 8 * (j + lane / 16) + lane % 8;
      const uint4 centers =
          load(stage + Tile::kCentersAt + Tile::piece_at(line, 2 * step + lane / 8 % 2));
      add(of + 4 * j, rows, centers.x, centers.y);
      add(of + 4 * j + 4, rows, centers.z, centers.w);
    }
  }
}

template <int kPending>
__device__ __forceinline__ void Products::wait() {}

#endif

}  // namespace kentron::cuda
