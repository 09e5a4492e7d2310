#include "shard/host_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "kentron/errors.hpp"
#include "simd/exact.hpp"
#include "space/space.hpp"

namespace kentron {
namespace {

/// Runs `good_rows(share)`, which says how many of a share's rows come before a bad one, and
/// refuses the first bad row of all, whichever thread met one first.
template <class GoodRows>
void check_rows(Context& context, const MatrixView& rows, std::size_t first_row,
                const GoodRows& good_rows) {
  std::vector<std::size_t> bad(context.workers(), rows.rows);
  context.parallel(rows.rows, 8 * rows.columns, [&](const Share& share) {
    const std::size_t good = good_rows(share);
    if (good < share.count) bad[share.worker] = std::min(bad[share.worker], share.first + good);
  });
  const std::size_t first_bad = *std::min_element(bad.begin(), bad.end());
  if (first_bad < rows.rows) refuse_row(rows.slice(first_bad, 1), first_row + first_bad);
}

}  // namespace

Survey survey_shape(Context& context, const MatrixView& rows, std::span<const double> weights) {
  Survey survey{.type = rows.type, .rows = rows.rows, .columns = rows.columns, .values = {}};
  if (weights.empty()) return survey;
  const auto bad = std::find_if(weights.begin(), weights.end(),
                                [](double weight) { return weight < 0 || !std::isfinite(weight); });
  if (bad != weights.end()) {
    throw DataError(
        fmt::format("the weight at row index {} is {}; weights must be finite and not "
                    "negative",
                    bad - weights.begin(), *bad));
  }
  survey.weighted = true;
  survey.weights = survey_values(context, {weights.data(), weights.size(), 1}, 0);
  return survey;
}

Magnitudes survey_values(Context& context, const MatrixView& rows, std::size_t first_row) {
  std::vector<Magnitudes> found(context.workers());
  check_rows(context, rows, first_row, [&](const Share& share) {
    const Magnitudes sizes = simd::magnitudes(rows.slice(share.first, share.count));
    found[share.worker].merge(sizes);
    if (sizes.finite()) return share.count;
    std::size_t good = 0;
    while (simd::magnitudes(rows.slice(share.first + good, 1)).finite()) ++good;
    return good;
  });
  for (const Magnitudes& sizes : found) found.front().merge(sizes);
  return found.front();
}

OwnedRows unit_rows(Context& context, const MatrixView& rows, std::size_t first_row) {
  OwnedRows units(rows.type, rows.rows, rows.columns);
  check_rows(context, rows, first_row, [&](const Share& share) {
    return simd::normalize(rows.slice(share.first, share.count), rows.type, units.row(share.first));
  });
  return units;
}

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
  OwnedRows copy(rows.type, indices.size(), rows.columns);
  context.parallel(indices.size(), 64 + 8 * rows.columns, [&](const Share& share) {
    for (std::size_t i = share.first; i < share.end(); ++i) {
      std::memcpy(copy.row(i), rows.slice(indices[i], 1).data, rows.row_bytes());
    }
  });
  return copy;
}

}  // namespace kentron
