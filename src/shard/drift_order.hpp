#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kentron {

/// The centers in order of how far they moved since the last pass.
///
/// Hamerly's test fails for most rows because of a few long moves. So a row is compared with the
/// leading centers only, and its old lower bound, less the longest of the other moves, serves for
/// the rest. Centers that did not move cost nothing.
class DriftOrder {
 public:
  static constexpr std::size_t kMostTiers = 8;

  /// The first `centers` of the order. None after them moved farther than `drift`.
  struct Tier {
    std::size_t centers = 0;
    float drift = 0;
    /// A row takes the first tier whose `margin` is less than the gap between its bounds.
    float margin = 0;
  };

  /// Tiers come in multiples of `unit` centers. The last tier holds all of them; it is the only
  /// one unless `tiered`.
  void sort(std::span<const float> drifts, std::size_t unit, bool tiered);

  /// Filled up to a multiple of the unit with the index that follows the last center.
  [[nodiscard]] std::span<const std::int32_t> order() const { return order_; }
  [[nodiscard]] std::span<const std::uint32_t> places() const { return places_; }
  [[nodiscard]] std::span<const Tier> tiers() const { return tiers_; }

 private:
  std::vector<std::int32_t> order_;
  std::vector<std::uint32_t> places_;
  std::vector<Tier> tiers_;
};

}  // namespace kentron
