#pragma once

// Tables of all distances from some rows to some centers, as |x|^2 + |c|^2 - 2 x.c. Each lane of a
// vector is one center and adds in the order of the columns, so every instruction set gives the
// same bits.

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/integers.hpp"
#include "kentron/options.hpp"

namespace kentron::simd {

/// A cost below this share of |x|^2 + |c|^2 has lost too many digits to be used.
constexpr double kCancelled = 0x1p-10;

/// Dense centers turned on their side, in panels, as seen from an origin near them.
struct Panels {
  /// A whole number of panels on every instruction set.
  static constexpr std::size_t kCenters = 32;

  static std::size_t size(std::size_t centers, std::size_t columns) {
    return round_up(centers, kCenters) * (columns + 1);
  }

  /// `first` is a multiple of `kCenters`.
  [[nodiscard]] Panels slice(std::size_t first, std::size_t count) const {
    return {centers.slice(first, count), origin, values + size(first, centers.columns)};
  }

  MatrixView centers;
  const double* origin = nullptr;
  double* values = nullptr;
};

/// Writes `panels.values`.
void lay_out(const Panels& panels);

/// Where distances go, as users see them.
struct DistanceTable {
  [[nodiscard]] DistanceTable from(std::size_t row, std::size_t center) const {
    return {static_cast<std::byte*>(data) + (row * stride + center) * size_of(type), type, stride,
            metric};
  }

  void* data = nullptr;
  ElementType type = ElementType::float64;
  std::size_t stride = 0;
  Metric metric = Metric::euclidean;
};

/// Turns costs into distances. Rows of costs lie `stride` apart, a multiple of eight.
void write_distances(const MatrixView& costs, std::size_t stride, const DistanceTable& table);

/// Costs that cancel are taken again from differences. False if a row is not finite, or so far out
/// that it may be beyond the limits on values.
bool dense_distances(const MatrixView& rows, const Panels& panels, const DistanceTable& table);

constexpr std::size_t kSparseGroup = 8;

/// Writes the squared lengths of up to `kSparseGroup` centers, and `kSparseGroup` products for each
/// row. The rows' indices are places in `columns`, so that only those columns are turned over.
void sparse_products(const MatrixView& rows, std::span<const std::int32_t> columns,
                     const MatrixView& centers, double* lengths, double* products);

}  // namespace kentron::simd
