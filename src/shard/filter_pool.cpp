#include "shard/filter_pool.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "simd/bounds.hpp"
#include "simd/sweep.hpp"

namespace kentron {

constexpr std::size_t kBatch = 4 * simd::kPanelRows;

FilterPool::FilterPool(Context& context, const MatrixView& rows)
    : context_(context),
      rows_(rows),
      filter_(context, rows, simd::magnitudes(rows).largest, rows.columns > 16),
      packed_(context, filter_.packing, rows, filter_.frame),
      list_(all_rows(rows.rows)) {}

std::size_t FilterPool::share_size(std::size_t centers) const {
  return round_up(context_.share_size(rows_.rows, (centers + 8) * (rows_.columns + 16)), kBatch);
}

/// Calls `take(share, pair, cost)` for each pair that costs less than its row's entry in `costs`,
/// with each center's rows in order. `own` is empty, or names a center to skip for each row.
template <class Take>
void FilterPool::for_near_pairs(const Matrix& centers, const PackedRows& packed,
                                std::span<const std::int32_t> own, std::span<const double> costs,
                                const Take& take) {
  const std::vector<std::int32_t> center_list = all_centers(centers.rows);
  context_.for_each_share(rows_.rows, share_size(centers.rows), [&](const Share& share) {
    const Buffer<float> panel(simd::panel_size(filter_.packing));
    const Buffer<simd::Pair> pairs(kBatch * center_list.size());
    const Buffer<double> distances(kBatch * center_list.size());
    std::array<float, kBatch> limits{};
    std::array<float, kBatch> norms{};
    for (std::size_t first = share.first; first < share.end(); first += kBatch) {
      const auto list = std::span(list_).subspan(first, std::min(kBatch, share.end() - first));
      for (std::size_t i = 0; i < list.size(); ++i) {
        // No two packed rows are this far apart, but the row that fills up the list is.
        limits[i] = std::min(filter_.slack.above(costs[first + i], filter_.frame.scale), 0x1p62F);
        norms[i] = packed_.view().norm(first + i);
      }
      simd::score_limits(filter_.slack, limits.data(), norms.data(), list.size(), limits.data());
      const simd::Sweep sweep{packed_.view(), list, packed.view(), center_list, panel.data()};
      simd::Pair* end = pairs.data() + simd::within(sweep, limits.data(), pairs.data());
      const auto is_own = [&](simd::Pair pair) { return own[first + pair.row] == pair.center; };
      const std::span near(pairs.data(),
                           own.empty() ? end : std::remove_if(pairs.data(), end, is_own));
      simd::pair_distances(rows_.slice(first, list.size()), centers.values.data(), near,
                           distances.data());
      for (std::size_t p = 0; p < near.size(); ++p) {
        const std::uint32_t row = list[near[p].row];
        if (distances[p] < costs[row]) take(share, simd::Pair{row, near[p].center}, distances[p]);
      }
    }
  });
}

Pool::Neighbors FilterPool::nearer(std::span<const std::int32_t> candidates,
                                   std::span<const double> costs) {
  Matrix centers(0, rows_.columns);
  const PackedRows packed(filter_.packing, candidates.size());
  for (const std::int32_t row : candidates) {
    std::memcpy(packed.view().row(centers.rows), packed_.view().row(row),
                filter_.packing.stride * sizeof(float));
    append_row(centers, rows_, row);
  }
  struct alignas(64) Part {
    std::vector<std::pair<simd::Pair, double>> found;
  };
  const std::size_t size = share_size(centers.rows);
  std::vector<Part> parts(divide_up(rows_.rows, size));
  for_near_pairs(centers, packed, {}, costs, [&](const Share& share, simd::Pair pair, double cost) {
    parts[share.first / size].found.emplace_back(pair, cost);
  });
  Neighbors neighbors(candidates.size());
  for (const Part& part : parts) {
    for (const auto& [pair, cost] : part.found) neighbors[pair.center].push_back({pair.row, cost});
  }
  return neighbors;
}

FilterPool::Rivals FilterPool::rivals(const Matrix& centers, const Labels& labels,
                                      std::span<const double> costs) {
  struct Two {
    std::array<std::pair<double, std::int32_t>, 2> nearest;
    std::size_t within = 0;
  };
  std::vector<Two> rows(rows_.rows);
  const PackedRows packed(context_, filter_.packing, centers.view(), filter_.frame);
  for_near_pairs(centers, packed, labels, costs, [&](const Share&, simd::Pair pair, double cost) {
    auto& [nearest, within] = rows[pair.row];
    const std::pair found(cost, pair.center);
    if (within < 2 || found < nearest[1]) nearest[within == 0 ? 0 : 1] = found;
    if (++within > 1 && nearest[1] < nearest[0]) std::swap(nearest[0], nearest[1]);
  });
  Rivals rivals;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    rivals.within += rows[i].within;
    for (std::size_t r = 0; r < std::min<std::size_t>(rows[i].within, 2); ++r)
      rivals.nearest.push_back({i, rows[i].nearest[r].second});
  }
  return rivals;
}

}  // namespace kentron
