#include "shard/host_rows.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace kentron {
namespace {

/// Rows with the sparse pattern of the chosen ones, and their values still to come.
OwnedRows copy_pattern(const MatrixView& rows, std::span<const std::size_t> chosen) {
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> indices;
  for (const std::size_t i : chosen) {
    indices.insert(indices.end(), rows.indices + rows.row_starts[i],
                   rows.indices + rows.row_starts[i + 1]);
    starts.push_back(std::ssize(indices));
  }
  return {rows.type, rows.columns, std::move(starts), std::move(indices)};
}

}  // namespace

std::vector<std::size_t> indices_of(std::span<const RankedRow> rows, std::size_t first_row) {
  std::vector<std::size_t> indices;
  indices.reserve(rows.size());
  for (const RankedRow& row : rows) indices.push_back(row.index - first_row);
  return indices;
}

std::vector<std::size_t> spread_indices(std::size_t rows, std::size_t count) {
  std::vector<std::size_t> indices(std::min(count, rows));
  for (std::size_t i = 0; i < indices.size(); ++i) {
    // A random place in each stretch, lest the rows repeat with the stretch's period.
    indices[i] = i * rows / indices.size() + random_bits(0, i) % (rows / indices.size());
  }
  return indices;
}

OwnedRows copy_rows(Context& context, const MatrixView& rows,
                    std::span<const std::size_t> indices) {
  OwnedRows copy = rows.sparse() ? copy_pattern(rows, indices)
                                 : OwnedRows(rows.type, indices.size(), rows.columns);
  context.parallel(indices.size(), 64 + 8 * cells_per_row(rows), [&](const Share& share) {
    for (std::size_t i = share.first; i < share.end(); ++i) {
      const MatrixView values = stored_values(rows.slice(indices[i], 1));
      std::copy_n(static_cast<const std::byte*>(values.data), values.row_bytes(),
                  static_cast<std::byte*>(copy.row(i)));
    }
  });
  return copy;
}

}  // namespace kentron
