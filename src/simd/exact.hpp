#pragma once

// The reference arithmetic of base/, compiled for each instruction set. All give the same bits.

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/magnitudes.hpp"
#include "base/tally_layout.hpp"
#include "kentron/matrix.hpp"

namespace kentron::simd {

/// A row of a block, and a center.
struct Pair {
  std::uint32_t row;
  std::int32_t center;
};

/// A row of a block that changes cluster. `from` is negative if it had none.
struct Move {
  std::uint32_t row;
  std::int32_t from;
  std::int32_t to;
};

Magnitudes magnitudes(const MatrixView& rows);

/// The reference distance of each pair.
void pair_distances(const MatrixView& rows, const double* centers, std::span<const Pair> pairs,
                    double* distances);

/// The reference distance from each row to the center that `labels` gives it.
void own_distances(const MatrixView& rows, const double* centers, const std::int32_t* labels,
                   double* distances);

/// Carries out `moves` in the tallies of all clusters. `weights` may be null.
void move_rows(const TallyLayout& layout, const MatrixView& rows, const double* weights,
               std::span<const Move> moves, double* tallies);

/// The mean of one cluster of positive weight, rounded to `type`.
void mean(const TallyLayout& layout, const double* tally, ElementType type, double* center);

/// Writes the rows at unit length, rounded to `type`, in their own element type. `units` may be the
/// rows themselves. It stops at a row without a direction, and returns how many it wrote.
std::size_t normalize(const MatrixView& rows, ElementType type, void* units);

}  // namespace kentron::simd
