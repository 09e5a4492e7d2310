#pragma once

// A stage of the sweep in shared memory, and its product on the tensor cores: by warpgroup
// instructions on Hopper, and by warp instructions on all other GPUs from Ampere on.

#include <cstdint>
#include <type_traits>

#include "cuda/common.cuh"
#include "cuda/halves.hpp"

namespace kentron::cuda {

constexpr unsigned kWarpgroup = 4 * kWarp;
constexpr unsigned kTileCenters = 128;

/// The layout of a ring of stages. A stage holds 64 columns of a tile of rows and of a tile of
/// centers, and their norms. A line's 16-byte pieces are swizzled against bank conflicts.
template <unsigned kWarpgroups, unsigned kRingStages>
struct Shape {
  /// Each reading warpgroup takes 64 rows, and one more warpgroup loads.
  static constexpr unsigned kReaders = kWarpgroups;
  static constexpr unsigned kThreads = (kReaders + 1) * kWarpgroup;
  static constexpr unsigned kRows = 64 * kReaders;
  static constexpr unsigned kCenters = kTileCenters;
  static constexpr unsigned kColumns = 64;
  static constexpr unsigned kStages = kRingStages;
  static constexpr unsigned kLineBytes = 2 * kColumns;
  static constexpr unsigned kAlignment = 8 * kLineBytes;
  static constexpr unsigned kCentersAt = kRows * kLineBytes;
  static constexpr unsigned kRowNormsAt = kCentersAt + kCenters * kLineBytes;
  static constexpr unsigned kCenterNormsAt = kRowNormsAt + sizeof(NormTerms) * kRows;
  static constexpr unsigned kStageBytes =
      round_up(kCenterNormsAt + sizeof(NormTerms) * kCenters, kAlignment);
  static constexpr unsigned kSharedBytes = kStages * kStageBytes + kAlignment;

  __device__ static unsigned piece_at(unsigned line, unsigned piece) {
    return line * kLineBytes + (piece ^ (line % 8)) * 16;
  }
};

using HopperShape = Shape<4, 4>;
using AmpereShape = Shape<2, 2>;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool kHopper = true;
#else
constexpr bool kHopper = false;
#endif
using Tile = std::conditional_t<kHopper, HopperShape, AmpereShape>;

/// A warp's scores of 16 rows against a tile of centers, each half a squared distance. Entry
/// `4 j + 2 h + e` of a thread is that of row `row() + 8 h` and center `8 j + 2 (lane % 4) + e`.
struct Products {
  float of[Tile::kCenters / 2];
  /// The shuffle shows the compiler that a warp has one value.
  unsigned warpgroup = __shfl_sync(kWholeWarp, threadIdx.x / kWarpgroup, 0);

  __device__ static unsigned row() { return threadIdx.x / kWarp * 16 + threadIdx.x % kWarp / 4; }

  /// Starts to subtract the dot products of a stage's first `16 * kSteps` columns; from zero, if it
  /// is the `first`.
  template <unsigned kSteps>
  __device__ __forceinline__ void subtract_products(unsigned stage, bool first);

  /// Starts to add half the sum of the two norms. Coming last, it keeps earlier sums small.
  __device__ __forceinline__ void add_norms(unsigned stage);

  /// Waits until no more than `kPending` stages are being read.
  template <int kPending>
  __device__ __forceinline__ void wait();
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

#define KENTRON_4(i) "+f"(of[i]), "+f"(of[(i) + 1]), "+f"(of[(i) + 2]), "+f"(of[(i) + 3])
#define KENTRON_16(i) KENTRON_4(i), KENTRON_4((i) + 4), KENTRON_4((i) + 8), KENTRON_4((i) + 12)
#define KENTRON_SCORES KENTRON_16(0), KENTRON_16(16), KENTRON_16(32), KENTRON_16(48)

#define KENTRON_WGMMA(types, sign, adds, rows, centers)                                       \
  asm volatile(                                                                               \
      "{ .reg .pred adds; setp.ne.b32 adds, %66, 0;"                                          \
      "wgmma.mma_async.sync.aligned.m64n128k16.f32." types                                    \
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, "     \
      "%18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, " \
      "%35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, " \
      "%52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "                         \
      "%64, %65, adds, " sign ", 1, 0, 0; }"                                                  \
      : KENTRON_SCORES                                                                        \
      : "l"(rows), "l"(centers), "r"(int{adds}))

/// Tells the tensor cores where lines lie: `line_bytes` apart, and swizzled if that is 128. Lines
/// of 16 bytes are read twice, to fill a step.
__device__ inline std::uint64_t describe(unsigned address, std::uint64_t line_bytes) {
  return (line_bytes == 128 ? 1ULL << 62 : 0) | line_bytes / 2 << 32 | (address & 0x3FFFF) / 16;
}

__device__ __forceinline__ void Products::add_norms(unsigned stage) {
  const unsigned rows = stage + Tile::kRowNormsAt + warpgroup * 64 * sizeof(NormTerms);
  KENTRON_WGMMA("bf16.bf16", "1", true, describe(rows, sizeof(NormTerms)),
                describe(stage + Tile::kCenterNormsAt, sizeof(NormTerms)));
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <unsigned kSteps>
__device__ __forceinline__ void Products::subtract_products(unsigned stage, bool first) {
  const std::uint64_t rows = describe(stage + warpgroup * 64 * Tile::kLineBytes, Tile::kLineBytes);
  const std::uint64_t centers = describe(stage + Tile::kCentersAt, Tile::kLineBytes);
  asm volatile("fence.proxy.async.shared::cta; wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (unsigned step = 0; step < kSteps; ++step) {
    KENTRON_WGMMA("f16.f16", "-1", step > 0 || !first, rows + 2 * step, centers + 2 * step);
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int kPending>
__device__ __forceinline__ void Products::wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
  // Keeps the compiler from reading the products before the wait.
  if (kPending == 0) asm volatile("" : KENTRON_SCORES::"memory");
}

#else

#define KENTRON_MMA(types, sums, rows, low, high)                          \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." types                       \
      ".f32 "                                                              \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"    \
      : "+f"((sums)[0]), "+f"((sums)[1]), "+f"((sums)[2]), "+f"((sums)[3]) \
      : "r"((rows).x), "r"((rows).y), "r"((rows).z), "r"((rows).w), "r"(low), "r"(high))

/// Four 8 x 8 matrices; each lane names one line of one of them.
__device__ inline uint4 load_matrices(unsigned address) {
  uint4 parts;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(parts.x), "=r"(parts.y), "=r"(parts.z), "=r"(parts.w)
               : "r"(address)
               : "memory");
  return parts;
}

__device__ __forceinline__ void Products::add_norms(unsigned stage) {
  const unsigned lane = threadIdx.x % kWarp;
  const uint4 rows = load_matrices(stage + Tile::kRowNormsAt +
                                   (threadIdx.x / kWarp * 16 + lane % 16) * sizeof(NormTerms));
#pragma unroll
  for (unsigned j = 0; j < Tile::kCenters / 8; j += 4) {
    const uint4 loaded =
        load_matrices(stage + Tile::kCenterNormsAt + (8 * j + lane) * sizeof(NormTerms));
    const unsigned centers[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
    for (unsigned i = 0; i < 4; ++i)
      KENTRON_MMA("bf16.bf16", of + 4 * (j + i), rows, centers[i], centers[i]);
  }
}

template <unsigned kSteps>
__device__ __forceinline__ void Products::subtract_products(unsigned stage, bool first) {
  constexpr unsigned kSigns = 0x80008000;
  for (float& score : of) score = first ? 0 : score;
  const unsigned lane = threadIdx.x % kWarp;
#pragma unroll
  for (unsigned step = 0; step < kSteps; ++step) {
    uint4 rows = load_matrices(
        stage + Tile::piece_at(threadIdx.x / kWarp * 16 + lane % 16, 2 * step + lane / 16));
    rows = {rows.x ^ kSigns, rows.y ^ kSigns, rows.z ^ kSigns, rows.w ^ kSigns};
#pragma unroll
    for (unsigned j = 0; j < Tile::kCenters / 8; j += 2) {
      const unsigned line = 8 * (j + lane / 16) + lane % 8;
      const uint4 centers =
          load_matrices(stage + Tile::kCentersAt + Tile::piece_at(line, 2 * step + lane / 8 % 2));
      KENTRON_MMA("f16.f16", of + 4 * j, rows, centers.x, centers.y);
      KENTRON_MMA("f16.f16", of + 4 * j + 4, rows, centers.z, centers.w);
    }
  }
}

template <int kPending>
__device__ __forceinline__ void Products::wait() {}

#endif

}  // namespace kentron::cuda
