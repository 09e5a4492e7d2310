#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "space/space.hpp"

namespace kentron {

/// Rows fetched from the shards, among which seeding weighs many candidates at once.
class Pool {
 public:
  struct Neighbor {
    std::uint32_t row;
    double cost;
  };
  using Neighbors = std::vector<std::vector<Neighbor>>;

  virtual ~Pool() = default;

  /// For each candidate, the rows that would cost less at it than their entry in `costs`, in
  /// order. Gaps are discounted.
  virtual Neighbors nearer(std::span<const std::int32_t> candidates,
                           std::span<const double> costs) = 0;
};

/// How many of `rows` to fetch for choosing `k` centers. Where a pass over all rows is cheap, it
/// pays to fetch a small pool more often.
constexpr std::size_t pool_size(std::size_t rows, std::size_t k) {
  const std::size_t size = std::max(std::clamp<std::size_t>(rows / 8, 256, 4096), 16 * k);
  return rows <= 2 * size && rows <= 4096 ? std::max(size, rows) : size;
}

/// The rows are used in place.
std::unique_ptr<Pool> make_pool(Context& context, const MatrixView& rows, const Space& space);

}  // namespace kentron
