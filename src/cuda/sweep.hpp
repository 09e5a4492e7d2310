#pragma once

// The tensor-core kernels: some rows against some centers, with no table of their distances.

#include <cstddef>
#include <cstdint>

#include "cuda/halves.hpp"

namespace kentron::cuda {

/// Rows of a chunk: all `most` of them, or as many as `length` says from `rows`.
struct RowList {
  std::size_t most = 0;
  const std::uint32_t* rows = nullptr;
  const unsigned* length = nullptr;

#ifdef __CUDACC__
  [[nodiscard]] __device__ unsigned size() const { return rows != nullptr ? *length : most; }
  __device__ std::uint32_t operator[](unsigned i) const {
    return rows != nullptr ? __ldg(rows + i) : i;
  }
#endif
};

/// The first `count` centers, or of `indices`. Beyond them it gives `far`, whose norm is infinite.
struct CenterList {
  unsigned count = 0;
  unsigned far = 0;
  const std::int32_t* indices = nullptr;

#ifdef __CUDACC__
  __device__ unsigned operator[](unsigned i) const {
    return i >= count ? far : indices != nullptr ? __ldg(indices + i) : i;
  }
#endif
};

/// A sweep takes as long as its tiles of centers, however full the last one is.
std::size_t tiles_of(const CenterList& centers);

struct Sweep {
  Halves rows;
  RowList row_list;
  Halves centers;
  CenterList center_list;
};

/// A row's least two scores, and the place in the center list of the least.
struct LeastTwo {
  float best;
  float second;
  std::uint32_t place;
};
using Nearest = LeastTwo*;

/// For each listed row, the centers that score at most its limit. The rows share `room` evenly; a
/// count may pass what its row has room for.
struct Candidates {
  const float* limits = nullptr;
  unsigned* counts = nullptr;
  std::int32_t* centers = nullptr;
  unsigned room = 0;

#ifdef __CUDACC__
  [[nodiscard]] __device__ unsigned room_each(unsigned rows) const {
    return min(room / max(rows, 1U), 256U);
  }
#endif
};

/// Each block reads its rows again for each tile of centers. So that long rows stay in the cache,
/// several blocks work on the same ones, each against a part of the centers.
unsigned most_parts(unsigned width);

/// Writes the results of one part after another, and returns how many parts there are.
unsigned nearest_two(const Gpu& gpu, const Sweep& sweep, Nearest nearest);
void within(const Gpu& gpu, const Sweep& sweep, const Candidates& candidates);

}  // namespace kentron::cuda
