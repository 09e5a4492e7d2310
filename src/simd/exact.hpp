#pragma once

// The reference arithmetic of base/, compiled for each instruction set. All give the same bits.

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/exact_total.hpp"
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

/// Adds terms below 1e300 to `total`, and overwrites them.
void add_exactly(std::span<double> terms, ExactTotal& total);

/// The reference distance of each pair.
void pair_distances(const MatrixView& rows, const double* centers, std::span<const Pair> pairs,
                    double* distances);

/// The reference distance from each row to the center that `labels` gives it.
void own_distances(const MatrixView& rows, const double* centers, const std::int32_t* labels,
                   double* distances);

/// Carries out `moves` in the tallies of all clusters. `weights` may be null.
void move_rows(const TallyLayout& layout, const MatrixView& rows, const double* weights,
               std::span<const Move> moves, double* tallies);

/// The same for any kind of row. `cells(row, add)` calls `add(column, value)` for each of its
/// cells.
template <class Cells>
void move_cells(const TallyLayout& layout, const double* weights, std::span<const Move> moves,
                double* tallies, const Cells& cells) {
  const auto enter = [&](std::size_t row, std::int32_t cluster, double sign) {
    if (cluster < 0) return;
    double* tally = tallies + cluster * layout.width();
    const auto add = [tally](std::size_t place, double amount) { tally[place] += amount; };
    cells(row, [&](std::size_t column, double value) {
      weights == nullptr ? layout.add_cell(column, value, sign, add)
                         : layout.add_weighted_cell(column, value, weights[row], sign, add);
    });
    layout.add_row(weights == nullptr ? 1 : weights[row], sign, add);
  };
  for (const Move& move : moves) {
    enter(move.row, move.from, -1);
    enter(move.row, move.to, 1);
  }
}

/// Adds `factor` times one of `rows`, which may be sparse, to `sum`.
void add_row(const MatrixView& rows, std::size_t row, double factor, std::span<double> sum);

/// The mean of one cluster of positive weight, rounded to `type`.
void mean(const TallyLayout& layout, const double* tally, ElementType type, double* center);

/// Writes the rows at unit length, rounded to `type`, in their own element type. `units` may be the
/// rows themselves. It stops at a row without a direction, and returns how many it wrote.
std::size_t normalize(const MatrixView& rows, ElementType type, void* units);

}  // namespace kentron::simd
