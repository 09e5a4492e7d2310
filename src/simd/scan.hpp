#pragma once

// The reference costs of mixed and of sparse rows. Each lane of a vector is one center and adds in
// the order of the columns, so every instruction set gives the same bits.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kentron/matrix.hpp"

namespace kentron::simd {

/// Centers come in groups of this many, which fill a cache line.
constexpr std::size_t kScanGroup = 8;
constexpr std::size_t kScanTile = 4 * kScanGroup;

/// Centers turned on their side. A line holds one value of each center in a tile.
struct Lines {
  /// Center j's value in the first line. The others follow `tile` apart.
  [[nodiscard]] double* of(std::size_t j) const {
    return values + j / tile * count * tile + j % tile;
  }

  double* values = nullptr;
  std::size_t count = 0;
  std::size_t tile = 0;
  std::size_t centers = 0;
};

/// The listed rows against all centers: `costs[place in the list * stride + center]`. With
/// `labels`, every row meets its own center alone, and the stride is 1.
struct Scan {
  MatrixView rows;
  std::span<const std::uint32_t> list;
  const std::int32_t* labels = nullptr;
  double* costs = nullptr;
  std::size_t stride = 1;
};

/// How far a gap is from a scaled number.
inline double gap_distance(double value, double low, double high) {
  return std::max(high - value, value - low);
}

/// A column's first line is the cost of a gap. Next comes a number's scaled value, which is NaN
/// where the center has a gap, or the cost of each category.
struct MixedColumn {
  std::size_t line = 0;
  bool number = true;
  double low = 0;
  double high = 0;
};

struct MixedForm {
  std::span<const MixedColumn> columns;
  /// Cells are seen as (cell - offset) / divisor, or as they are if these are null.
  const double* offsets = nullptr;
  const double* divisors = nullptr;
  bool manhattan = false;
  bool center_gaps = false;
};

void scan_mixed(const MixedForm& form, const Lines& lines, const Scan& scan);

/// There is a line for each column, and then two for the high and the low part of the squared
/// length. A cost is the squared differences in the row's columns, plus the rest of that length.
void scan_sparse(const Lines& lines, const Scan& scan);

/// Writes those lines, `tile` apart, for one group of float64 centers. The last fills up the group.
void load_sparse(const MatrixView& centers, double* line, std::size_t tile);

struct LeastTwo {
  double least;
  double next;
  std::int32_t center;
};

/// For each of `rows` runs of `stride` costs, a multiple of `kScanGroup`. The lowest index wins.
void least_two(const double* costs, std::size_t rows, std::size_t stride, LeastTwo* found);

}  // namespace kentron::simd
