#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/paged_rows.hpp"
#include "base/ranking.hpp"

namespace kentron {

/// The places of `ranked` among `rows`.
std::vector<std::size_t> places_of(std::span<const RankedRow> ranked, const PagedRows& rows);

/// Evenly spread indices below `rows`, `count` at most.
std::vector<std::size_t> spread_indices(std::size_t rows, std::size_t count);

/// Rows to draw from, which have been checked.
struct RowSource {
  RowSource(const MatrixView& given) : rows(given) {}
  RowSource(PagedRows given, bool unit) : rows(std::move(given)), to_unit_length(unit) {}

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::size_t columns() const { return rows.columns(); }
  [[nodiscard]] OwnedRows copy(Context& context, std::span<const std::size_t> places) const;

  PagedRows rows;
  /// As for a `Lens`.
  bool to_unit_length = false;
};

inline OwnedRows spread_sample(Context& context, const RowSource& rows, std::size_t count) {
  return rows.copy(context, spread_indices(rows.size(), count));
}

}  // namespace kentron
