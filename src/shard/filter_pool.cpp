#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "shard/packed_rows.hpp"
#include "shard/pool.hpp"
#include "simd/bounds.hpp"
#include "simd/sweep.hpp"

namespace kentron {
namespace {

class FilterPool final : public Pool {
 public:
  FilterPool(Context& context, const MatrixView& rows)
      : context_(context),
        rows_(rows),
        filter_(context, rows, simd::magnitudes(rows).largest, rows.columns > 16),
        packed_(context, filter_.packing, rows, filter_.frame),
        list_(all_rows(rows.rows)) {}

  Neighbors nearer(std::span<const std::int32_t> candidates,
                   std::span<const double> costs) override;

 private:
  Context& context_;
  MatrixView rows_;
  Filter filter_;
  PackedRows packed_;
  std::vector<std::uint32_t> list_;
};

Pool::Neighbors FilterPool::nearer(std::span<const std::int32_t> candidates,
                                   std::span<const double> costs) {
  constexpr std::size_t kBatch = 4 * simd::kPanelRows;
  Matrix centers(0, rows_.columns);
  const PackedRows packed_centers(filter_.packing, candidates.size());
  for (const std::int32_t row : candidates) {
    std::memcpy(packed_centers.view().row(centers.rows), packed_.view().row(row),
                filter_.packing.stride * sizeof(float));
    append_row(centers, rows_, row);
  }
  const std::vector<std::int32_t> center_list = all_centers(centers.rows);

  struct Found {
    std::int32_t candidate;
    Neighbor neighbor;
  };
  const std::size_t batches = divide_up(list_.size(), kBatch);
  const std::size_t share_size =
      context_.share_size(batches, kBatch * (centers.rows + 8) * (rows_.columns + 16));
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
        limits[i] = std::min(filter_.slack.above(costs[first + i], filter_.frame.scale), 0x1p62F);
        norms[i] = packed_.view().norm(first + i);
      }
      simd::score_limits(filter_.slack, limits.data(), norms.data(), list.size(), limits.data());
      const simd::Sweep sweep{packed_.view(), list, packed_centers.view(), center_list,
                              panel.data()};
      const std::span near(pairs.data(), simd::within(sweep, limits.data(), pairs.data()));
      simd::pair_distances(rows_.slice(first, list.size()), centers.values.data(), near,
                           distances.data());
      for (std::size_t p = 0; p < near.size(); ++p) {
        const std::uint32_t row = list[near[p].row];
        if (distances[p] < costs[row]) own.push_back({near[p].center, {row, distances[p]}});
      }
    }
    found[share.first / share_size] = std::move(own);
  });

  Neighbors neighbors(candidates.size());
  for (const auto& part : found) {
    for (const Found& one : part) neighbors[one.candidate].push_back(one.neighbor);
  }
  return neighbors;
}

}  // namespace

std::unique_ptr<Pool> make_filter_pool(Context& context, const MatrixView& rows) {
  return std::make_unique<FilterPool>(context, rows);
}

}  // namespace kentron
