#pragma once

// The reference arithmetic on rows that lie on the device.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/exact_total.hpp"
#include "base/magnitudes.hpp"
#include "base/ranking.hpp"
#include "cuda/runtime.hpp"
#include "kentron/matrix.hpp"

namespace kentron::cuda {

Magnitudes magnitudes(const Gpu& gpu, const MatrixView& rows);

/// Writes the rows at unit length to `units`, which may be the rows themselves. A row without a
/// direction becomes NaN.
void normalize(const Gpu& gpu, const MatrixView& rows, void* units);

/// The first row with a value that is not finite. There must be one.
std::size_t first_bad_row(const Gpu& gpu, const MatrixView& rows);

Array<std::byte> gather(const Gpu& gpu, const MatrixView& rows,
                        std::span<const std::size_t> indices);

/// The reference distance from each row to its center, times its weight unless `weights` is null.
Array<double> own_distances(const Gpu& gpu, const MatrixView& rows, const double* centers,
                            const std::int32_t* labels, const double* weights);

void add_exactly(const Gpu& gpu, const Array<double>& terms, ExactTotal& total);

/// The most device memory that `top_rows` and its input take.
constexpr std::size_t kRankingBytesPerRow = 36;

/// Of `count` rows from global index `first_row` on. `weights` and `squared` may be null.
std::vector<RankedRow> top_rows(const Gpu& gpu, const Ranking& ranking, std::size_t first_row,
                                std::size_t count, const double* weights, const double* squared);

}  // namespace kentron::cuda
