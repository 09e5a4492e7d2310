#pragma once

// The tensor-core kernels: some rows against some centers, with no table of their distances.
// Scores here leave out the row's own squared length.

#include <cstddef>
#include <cstdint>

#include "cuda/halves.hpp"

namespace kentron::cuda {

/// Lists of centers are filled up to a multiple of this, with a center of infinite norm.
constexpr std::size_t kCenterListUnit = 256;

/// Rows of a chunk: all `most` of them, or as many as `length` says from `rows`.
struct RowList {
  std::size_t most = 0;
  const std::uint32_t* rows = nullptr;
  const unsigned* length = nullptr;

#ifdef __CUDACC__
  [[nodiscard]] __device__ unsigned size() const { return rows != nullptr ? *length : most; }
  __device__ std::uint32_t operator[](unsigned i) const { return rows != nullptr ? rows[i] : i; }
#endif
};

struct Sweep {
  Halves rows;
  RowList row_list;
  Halves centers;
  const std::int32_t* center_list = nullptr;
  /// Without the filling.
  unsigned center_count = 0;
};

/// For each listed row: its least two scores, and the place in the center list of the least.
struct Nearest {
  float* best = nullptr;
  float* second = nullptr;
  std::uint32_t* place = nullptr;
};

/// For each listed row, the centers that score at most its limit. The rows share `room` evenly; a
/// count may pass what its row has room for.
struct Candidates {
  const float* limits = nullptr;
  unsigned* counts = nullptr;
  std::int32_t* centers = nullptr;
  std::size_t room = 0;

#ifdef __CUDACC__
  [[nodiscard]] __device__ unsigned room_each(unsigned rows) const {
    return static_cast<unsigned>(min(room / max(rows, 1U), std::size_t{256}));
  }
#endif
};

void nearest_two(const Gpu& gpu, const Sweep& sweep, const Nearest& nearest);
void within(const Gpu& gpu, const Sweep& sweep, const Candidates& candidates);

}  // namespace kentron::cuda
