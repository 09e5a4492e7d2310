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

template <class T>
__global__ void pack_rows(const T* __restrict__ rows, std::size_t count, unsigned columns,
                          const double* __restrict__ origin, double scale, Halves halves,
                          const std::uint8_t* only) {
  for (std::size_t i = Team::index(); i < count; i += Team::count()) {
    if (only != nullptr && only[i] == 0) continue;
    const auto half_of = [&](unsigned j) {
      const double value = j < columns ? fma(double{rows[i * columns + j]}, scale, -origin[j]) : 0;
      return __float2half_rn(fminf(fmaxf(static_cast<float>(value), -65504), 65504));
    };
    auto* packed = reinterpret_cast<__half2*>(halves.values + i * halves.width);
    double norm = 0;
#pragma unroll 2
    for (unsigned j = 2 * Team::lane(); j < halves.width; j += 2 * kSumLanes) {
      const __half2 pair(half_of(j), half_of(j + 1));
      packed[j / 2] = pair;
      const float2 values = __half22float2(pair);
      norm += fmaf(values.x, values.x, values.y * values.y);
    }
    norm = Team::fold(norm);
    if (Team::lane() == 0) halves.norms[i] = static_cast<float>(norm);
  }
}

double median_distance(const MatrixView& sample, const std::vector<double>& point) {
  if (sample.rows == 0) return 0;
  std::vector<double> squared(sample.rows);
  simd::own_distances(sample, point.data(), Labels(sample.rows).data(), squared.data());
  const auto middle = squared.begin() + std::ssize(squared) / 2;
  std::nth_element(squared.begin(), middle, squared.end());
  return std::sqrt(*middle);
}

}  // namespace

unsigned HalfRows::width(std::size_t columns) { return round_up(columns, columns <= 32 ? 16 : 64); }

HalfFrame::HalfFrame(const Gpu& gpu, const MatrixView& sample, double largest) : gpu_(gpu) {
  const auto columns = static_cast<double>(sample.columns);
  std::vector<double> origin = typical_row(sample);
  // All rows are tame if that leaves a typical one a length of 1; or else it gets that length.
  double unit = 4 * largest * std::sqrt(columns) / kTameLength;
  if (const double typical = median_distance(sample, origin); typical > 0)
    unit = std::min(unit, typical);
  if (unit > 0) scale_ = std::ldexp(1.0, std::min(-std::ilogb(unit), 500));
  for (double& value : origin) value *= scale_;
  origin_ = Array<double>(gpu, std::span<const double>(origin));
  // A value is rounded to 11 bits, or to a multiple of 2^-24. Products are exact. Tensor cores
  // align the 16 products of a step and the running sum to the largest, and cut each to no fewer
  // than 24 bits, which costs 18 / 16 errors of 2^-23 for each column. Norms and scores add a few.
  const double width = HalfRows::width(sample.columns);
  slack_ = Slack({.coarse = 0x1.01p-11,
                  .rounding = (1.25 * width + 16) * 0x1p-23,
                  .floor = std::max(0x1p-22 * std::sqrt(columns), 0x1p-520 * scale_)});
}

void HalfFrame::pack(const MatrixView& rows, const Halves& halves, const std::uint8_t* only) const {
  with_values(rows, [&]<class T>(const T* values) {
    launch(gpu_, pack_rows<T>, rows.rows * kSumLanes, values, rows.rows, rows.columns,
           origin_.data(), scale_, halves, only);
  });
}

}  // namespace kentron::cuda
