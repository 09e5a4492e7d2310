#pragma once

#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "base/ranking.hpp"

namespace kentron {

/// The indices of `rows` within a shard that starts at `first_row`.
std::vector<std::size_t> indices_of(std::span<const RankedRow> rows, std::size_t first_row);

OwnedRows copy_rows(Context& context, const MatrixView& rows, std::span<const std::size_t> indices);

/// Evenly spread indices below `rows`, `count` at most.
std::vector<std::size_t> spread_indices(std::size_t rows, std::size_t count);

inline OwnedRows spread_sample(Context& context, const MatrixView& rows, std::size_t count) {
  return copy_rows(context, rows, spread_indices(rows.rows, count));
}

}  // namespace kentron
