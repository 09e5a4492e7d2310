#include "shard/host_rows.hpp"

#include <algorithm>
#include <vector>

#include "shard/host_survey.hpp"

namespace kentron {

std::vector<std::size_t> places_of(std::span<const RankedRow> ranked, const PagedRows& rows) {
  std::vector<std::size_t> places;
  places.reserve(ranked.size());
  for (const RankedRow& row : ranked) places.push_back(rows.place_of(row.index));
  return places;
}

std::vector<std::size_t> spread_indices(std::size_t rows, std::size_t count) {
  std::vector<std::size_t> indices(std::min(count, rows));
  for (std::size_t i = 0; i < indices.size(); ++i) {
    // A random place in each stretch, lest the rows repeat with the stretch's period.
    indices[i] = i * rows / indices.size() + random_bits(0, i) % (rows / indices.size());
  }
  return indices;
}

OwnedRows RowSource::copy(Context& context, std::span<const std::size_t> places) const {
  OwnedRows copied = rows.copy(context, places);
  return to_unit_length ? unit_rows(context, copied.view()) : std::move(copied);
}

}  // namespace kentron
