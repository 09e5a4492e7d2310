#include "shard/packed_rows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "simd/sweep.hpp"

namespace kentron {
namespace {

std::vector<double> mean_of(const MatrixView& rows, std::span<const std::uint32_t> list) {
  std::vector<double> mean(rows.columns);
  with_values(rows, [&](const auto* values) {
    for (const std::size_t i : list) {
      for (std::size_t j = 0; j < rows.columns; ++j) mean[j] += values[i * rows.columns + j];
    }
  });
  for (double& value : mean) value *= 1.0 / static_cast<double>(list.size());
  return mean;
}

}  // namespace

Bulk::Bulk(const MatrixView& sample) : middle(sample.columns) {
  if (sample.rows == 0) return;
  std::vector<std::uint32_t> list = all_rows(sample.rows);
  const Labels zeros(sample.rows);
  std::vector<double> distances(sample.rows);
  // The mean of all, and then that of the three quarters nearest to it.
  for (const std::size_t count : {sample.rows, divide_up(sample.rows * 3, 4)}) {
    middle = mean_of(sample, std::span(list).first(count));
    simd::own_distances(sample, middle.data(), zeros.data(), distances.data());
    std::ranges::sort(list, [&](auto a, auto b) { return distances[a] < distances[b]; });
  }
  spread = distances[list[list.size() / 2]];
}

Filter::Filter(Context& context, const RowSource& rows, double largest, bool narrow)
    : packing(narrow, rows.columns()) {
  const int reach = std::ilogb(simd::Packing::kReach);
  frame.scale = std::ldexp(1.0, largest == 0 ? 0 : reach - 2 - std::ilogb(largest));
  frame.origin.reserve(rows.columns());
  const OwnedRows sample =
      spread_sample(context, rows, std::clamp<std::size_t>(rows.size() / 16, 16, 1024));
  const Bulk bulk(sample.view());
  typical_norm = bulk.spread * frame.scale * frame.scale;
  for (const double value : bulk.middle) {
    frame.origin.push_back(static_cast<float>(value * frame.scale));
  }
  // The first floor is the packing's; the second is where the reference distance underflows.
  errors = packing.errors(std::max(4.0 / simd::Packing::kReach, 0x1p-520 * frame.scale));
  slack = Slack(errors);
  tilted_slack = Slack(packing.tilted_errors(errors.floor));
}

PackedRows::PackedRows(const simd::Packing& packing, std::size_t count)
    : words_((count + 1) * packing.stride), view_{packing, words_.data()} {
  float* far = view_.row(count);
  std::fill_n(far, packing.stride, 0.0F);
  far[packing.narrow ? packing.words : 0] = std::numeric_limits<float>::infinity();
}

PackedRows::PackedRows(Context& context, const simd::Packing& packing, const MatrixView& rows,
                       const simd::Frame& frame)
    : PackedRows(packing, rows.rows) {
  context.parallel(rows.rows, 16 * rows.columns, [&](const Share& share) {
    simd::pack(rows.slice(share.first, share.count), frame, view_.from(share.first));
  });
}

std::vector<std::uint32_t> all_rows(std::size_t count) {
  std::vector<std::uint32_t> list(count);
  std::iota(list.begin(), list.end(), 0);
  return list;
}

std::vector<std::int32_t> all_centers(std::size_t count) {
  std::vector<std::int32_t> list(round_up(count, simd::kTileCenters),
                                 static_cast<std::int32_t>(count));
  std::iota(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(count), 0);
  return list;
}

}  // namespace kentron
