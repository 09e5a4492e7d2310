#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "shard/packed_rows.hpp"

namespace kentron {

/// Rows fetched from the shards, among which seeding weighs many candidates at once.
class Pool {
 public:
  struct Neighbor {
    std::uint32_t row;
    double squared;
  };

  Pool(Context& context, OwnedRows rows);

  [[nodiscard]] const MatrixView& rows() const { return rows_.view(); }

  /// For each candidate, the rows whose reference distance to it is less than their entry in
  /// `squared`, in order.
  std::vector<std::vector<Neighbor>> nearer(std::span<const std::int32_t> candidates,
                                            std::span<const double> squared);

 private:
  Context& context_;
  OwnedRows rows_;
  Filter filter_;
  PackedRows packed_;
  std::vector<std::uint32_t> list_;
};

}  // namespace kentron
