#include "shard/pool.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "simd/bounds.hpp"
#include "simd/sweep.hpp"

namespace kentron {

Pool::Pool(Context& context, OwnedRows rows)
    : context_(context),
      rows_(std::move(rows)),
      filter_(context, rows_.view(), simd::magnitudes(rows_.view()).largest,
              rows_.view().columns > 16),
      packed_(context, filter_.packing, rows_.view(), filter_.frame),
      list_(all_rows(rows_.view().rows)) {}

std::vector<std::vector<Pool::Neighbor>> Pool::nearer(std::span<const std::int32_t> candidates,
                                                      std::span<const double> squared) {
  constexpr std::size_t kBatch = 4 * simd::kPanelRows;
  Matrix centers(0, rows().columns);
  const PackedRows packed_centers(filter_.packing, candidates.size());
  for (const std::int32_t row : candidates) {
    std::memcpy(packed_centers.view().row(centers.rows), packed_.view().row(row),
                filter_.packing.stride * sizeof(float));
    append_row(centers, rows(), row);
  }
  const std::vector<std::int32_t> center_list = all_centers(centers.rows);

  struct Found {
    std::int32_t candidate;
    Neighbor neighbor;
  };
  const std::size_t batches = divide_up(list_.size(), kBatch);
  const std::size_t share_size =
      context_.share_size(batches, kBatch * (centers.rows + 8) * (rows().columns + 16));
  std::vector<std::vector<Found>> found(divide_up(batches, share_size));
  context_.for_each_share(batches, share_size, [&](const Share& share) {
    const Buffer<float> panel(simd::panel_size(filter_.packing));
    const Buffer<simd::Pair> pairs(kBatch * center_list.size());
    const Buffer<double> distances(kBatch * center_list.size());
    std::array<float, kBatch> limits{};
    std::array<float, kBatch> norms{};
    std::vector<Found> own;
    for (std::size_t first = share.first * kBatch; first < share.end() * kBatch; first += kBatch) {
      const auto list = std::span(list_).subspan(first, std::min(kBatch, list_.size() - first));
      for (std::size_t i = 0; i < list.size(); ++i) {
        // No two packed rows are this far apart, but the row that fills up the list is.
        limits[i] = std::min(filter_.slack.above(squared[first + i], filter_.frame.scale), 0x1p62F);
        norms[i] = packed_.view().norm(first + i);
      }
      simd::score_limits(filter_.slack, limits.data(), norms.data(), list.size(), limits.data());
      const simd::Sweep sweep{packed_.view(), list, packed_centers.view(), center_list,
                              panel.data()};
      const std::span near(pairs.data(), simd::within(sweep, limits.data(), pairs.data()));
      simd::pair_distances(rows().slice(first, list.size()), centers.values.data(), near,
                           distances.data());
      for (std::size_t p = 0; p < near.size(); ++p) {
        const std::uint32_t row = list[near[p].row];
        if (distances[p] < squared[row]) own.push_back({near[p].center, {row, distances[p]}});
      }
    }
    found[share.first / share_size] = std::move(own);
  });

  std::vector<std::vector<Neighbor>> neighbors(candidates.size());
  for (const auto& part : found) {
    for (const Found& one : part) neighbors[one.candidate].push_back(one.neighbor);
  }
  return neighbors;
}

}  // namespace kentron
