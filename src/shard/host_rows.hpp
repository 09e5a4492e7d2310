#pragma once

#include <span>
#include <vector>

#include "base/paged_rows.hpp"
#include "base/ranking.hpp"

namespace kentron {

/// The places of `ranked` among `rows`.
std::vector<std::size_t> places_of(std::span<const RankedRow> ranked, const PagedRows& rows);

/// Evenly spread indices below `rows`, `count` at most.
std::vector<std::size_t> spread_indices(std::size_t rows, std::size_t count);

inline OwnedRows spread_sample(Context& context, const PagedRows& rows, std::size_t count) {
  return rows.copy(context, spread_indices(rows.size(), count));
}

}  // namespace kentron
