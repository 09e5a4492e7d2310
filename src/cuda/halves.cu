#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/buffer.hpp"
#include "cuda/common.cuh"
#include "cuda/halves.hpp"
#include "shard/packed_rows.hpp"

namespace kentron::cuda {
namespace {

/// A value is rounded to 11 bits, after two finer roundings.
constexpr float kCoarsest = 0x1.01p-11F;

struct Packer {
  const double* origin;
  double scale;
  float floor;
  Halves halves;
  /// For centers: which to pack, and their greatest coarseness.
  const std::uint8_t* only = nullptr;
  float* most_coarse = nullptr;
};

__device__ NormTerms terms_of(float norm, bool of_center) {
  constexpr std::uint16_t kOne = 0x3F80;
  std::uint16_t pieces[3];
  float rest = norm / 4;
  for (std::uint16_t& piece : pieces) {
    const __nv_bfloat16 leading = __float2bfloat16_rz(rest);
    piece = __bfloat16_as_ushort(leading);
    rest = isinf(rest) ? 0 : rest - __bfloat162float(leading);
  }
  if (of_center) return {{kOne, kOne, kOne, pieces[0], pieces[1], pieces[2]}};
  return {{pieces[0], pieces[1], pieces[2], kOne, kOne, kOne}};
}

__global__ void make_far(NormTerms* terms) { *terms = terms_of(INFINITY, true); }

/// `kThreads` neighboring threads take each row.
template <class T, unsigned kThreads>
__global__ void pack_rows(const T* __restrict__ rows, std::size_t count, unsigned columns,
                          Packer packer) {
  const Halves& halves = packer.halves;
  const unsigned lane = threadIdx.x % kThreads;
  const unsigned mask = kWholeWarp >> (kWarp - kThreads) << (threadIdx.x % kWarp - lane);
  for (std::size_t i = thread_index() / kThreads; i < count; i += thread_count() / kThreads) {
    if (packer.only != nullptr && packer.only[i] == 0) continue;
    const auto framed = [&](unsigned j) {
      const double value =
          j < columns ? fma(double{rows[i * columns + j]}, packer.scale, -__ldg(packer.origin + j))
                      : 0;
      return fminf(fmaxf(static_cast<float>(value), -65504), 65504);
    };
    auto* __restrict__ packed = reinterpret_cast<__half2*>(halves.values + i * halves.width);
    double norm = 0;
    float lost = 0;
#pragma unroll 4
    for (unsigned j = 2 * lane; j < halves.width; j += 2 * kThreads) {
      const float2 exact{framed(j), framed(j + 1)};
      const __half2 pair = __float22half2_rn(exact);
      packed[j / 2] = pair;
      const float2 kept = __half22float2(pair);
      norm += fmaf(kept.x, kept.x, kept.y * kept.y);
      lost = __fmaf_ru(exact.x - kept.x, exact.x - kept.x, lost);
      lost = __fmaf_ru(exact.y - kept.y, exact.y - kept.y, lost);
    }
    for (unsigned half = kThreads / 2; half > 0; half /= 2) {
      norm += __shfl_xor_sync(mask, norm, half);
      lost = __fadd_ru(lost, __shfl_xor_sync(mask, lost, half));
    }
    if (lane != 0) continue;
    // The last term is for the rounding to float; `fminf` also drops the NaN of a zero row.
    const float beyond_floor = fmaxf(sqrtf(lost) - packer.floor / 8, 0);
    const float coarse =
        fminf(beyond_floor * rsqrtf(static_cast<float>(norm)) + 0x1p-22F, kCoarsest);
    halves.terms[i] = terms_of(static_cast<float>(norm), packer.most_coarse != nullptr);
    halves.measures[i] = {static_cast<float>(norm), coarse};
    if (packer.most_coarse != nullptr && norm > 0 && coarse > *packer.most_coarse) {
      atomicMax(reinterpret_cast<int*>(packer.most_coarse), __float_as_int(coarse));
    }
  }
}

}  // namespace

unsigned HalfRows::width(std::size_t columns) { return round_up(columns, columns <= 32 ? 16 : 64); }

HalfFrame::HalfFrame(const Gpu& gpu, const MatrixView& sample, double largest) : gpu_(gpu) {
  const auto columns = static_cast<double>(sample.columns);
  const Bulk bulk(sample);
  std::vector<double> origin = bulk.middle;
  // All rows are tame if that leaves a typical one a length of 1; or else it gets that length.
  double unit = 4 * largest * std::sqrt(columns) / kTameLength;
  if (bulk.spread > 0) unit = std::min(unit, std::sqrt(bulk.spread));
  if (unit > 0) scale_ = std::ldexp(1.0, std::min(-std::ilogb(unit), 500));
  for (double& value : origin) value *= scale_;
  origin_ = Array<double>(gpu, std::span<const double>(origin));
  center_coarse_.fill(0);
  // Small values are rounded to multiples of 2^-24.
  floor_ = static_cast<float>(std::max(0x1p-22 * std::sqrt(columns), 0x1p-520 * scale_));
  // Products are exact. Tensor cores align the 16 products of a step and the running sum to the
  // largest, and cut each to no fewer than 24 bits. That is 18 errors of 2^-23 for each step, of a
  // sum that stays below half that of the two norms, and a score is twice that sum. The norms' own
  // step and roundings add under 48, and a score gives up its last five bits to an index.
  const double rounding = (1.125 * HalfRows::width(sample.columns) + 48) * 0x1p-23;
  slack_ = Slack({.coarse = kCoarsest, .rounding = rounding, .relative = 0x1p-18, .floor = floor_});
}

void HalfFrame::pack(const MatrixView& rows, const Halves& halves) const {
  with_values(rows, [&]<class T>(const T* values) {
    launch(gpu_, pack_rows<T, 8>, rows.rows * 8, values, rows.rows, rows.columns,
           Packer{origin_.data(), scale_, floor_, halves});
  });
}

void HalfFrame::pack_centers(const MatrixView& centers, const Halves& halves,
                             const std::uint8_t* only) const {
  if (only == nullptr) launch(gpu_, make_far, 1, halves.terms + centers.rows);
  launch(gpu_, pack_rows<double, kWarp>, centers.rows * kWarp,
         static_cast<const double*>(centers.data), centers.rows, centers.columns,
         Packer{origin_.data(), scale_, floor_, halves, only, center_coarse_.data()});
}

}  // namespace kentron::cuda
