#include "shard/drift_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "base/integers.hpp"

namespace kentron {
namespace {

/// A row spends only part of its margin on one pass, so that some is left for the next.
const float kThrift = std::getenv("THRIFT") ? atof(std::getenv("THRIFT")) : 2;

/// Sorting by a float's leading bits is enough, and takes time linear in k.
constexpr std::size_t kBuckets = 256;
constexpr unsigned kDroppedBits = 19;

}  // namespace

void DriftOrder::sort(std::span<const float> drifts, std::size_t unit, bool tiered) {
  const std::size_t k = drifts.size();
  order_.assign(round_up(k, unit), static_cast<std::int32_t>(k));
  tiers_.assign(1, {order_.size(), 0, 0});
  if (!tiered) return std::iota(order_.begin(), order_.begin() + static_cast<std::ptrdiff_t>(k), 0);

  const auto longest =
      std::bit_cast<std::uint32_t>(*std::max_element(drifts.begin(), drifts.end()));
  const auto bucket = [&](float drift) -> std::size_t {
    const std::size_t below = (longest - std::bit_cast<std::uint32_t>(drift)) >> kDroppedBits;
    return drift == 0 ? kBuckets - 1 : std::min(below, kBuckets - 2);
  };
  std::array<std::uint32_t, kBuckets> starts{};
  for (const float drift : drifts) ++starts[bucket(drift)];
  const std::size_t moved = round_up(k - starts.back(), unit);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  places_.resize(k);
  for (std::size_t j = 0; j < k; ++j) {
    places_[j] = starts[bucket(drifts[j])]++;
    order_[places_[j]] = static_cast<std::int32_t>(j);
  }

  float drift = 0;
  std::size_t place = k;
  const auto add_tier = [&](std::size_t centers) {
    for (; place > centers; --place) drift = std::max(drift, drifts[order_[place - 1]]);
    tiers_.push_back({centers, drift, kThrift * drift});
  };
  // A tier of nearly all centers saves too little to forgo the fresh bound that all of them give.
  std::size_t centers = 4 * moved <= 3 * k ? moved : k / 2 / unit * unit;
  for (; centers > 0 && tiers_.size() + 1 < kMostTiers; centers = centers / 2 / unit * unit) {
    add_tier(centers);
  }
  add_tier(0);
  std::reverse(tiers_.begin(), tiers_.end());
}

}  // namespace kentron
