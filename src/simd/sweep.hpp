#pragma once

// The register-blocked kernels: some rows against some centers, with no table of their distances.

#include <cstddef>
#include <cstdint>
#include <span>

#include "simd/packed.hpp"

namespace kentron::simd {

/// Rows are taken this many at a time, at most. Arrays with an entry for each row have room for a
/// multiple of it.
constexpr std::size_t kPanelRows = 32;

/// Lists of centers come in multiples of this.
constexpr std::size_t kTileCenters = 4;

/// The listed rows against the listed centers.
struct Sweep {
  Packed rows;
  std::span<const std::uint32_t> row_list;
  Packed centers;
  std::span<const std::int32_t> center_list;
  /// Scratch of `panel_size(rows)` floats.
  float* panel = nullptr;
};

inline std::size_t panel_size(const Packing& packing) {
  return round_up(packing.stride, 4) * kPanelRows;
}

/// For each listed row: its least two scores, the center of the least, and the row's norm. Where
/// the two scores are equal, the center may be any in the list.
struct Nearest {
  float* best = nullptr;
  float* second = nullptr;
  std::int32_t* center = nullptr;
  float* norm = nullptr;
};

/// If `seeded`, `best` and `center` bring in one more center for each row, which is not listed.
void nearest_two(const Sweep& sweep, const Nearest& nearest, bool seeded);

/// Writes the pairs that score at most their row's limit, and returns how many. A pair's `row` is
/// a place in the row list.
std::size_t within(const Sweep& sweep, const float* limits, Pair* pairs);

/// The dot products of narrow rows: `products[center's place * stride + row's place]`.
void products(const Sweep& sweep, float* products, std::size_t stride);

}  // namespace kentron::simd
