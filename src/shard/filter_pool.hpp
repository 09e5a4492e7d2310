#pragma once

#include "shard/packed_rows.hpp"
#include "shard/pool.hpp"

namespace kentron {

/// The pool of dense rows under Euclidean distance.
class FilterPool final : public Pool {
 public:
  FilterPool(Context& context, const MatrixView& rows);

  Neighbors nearer(std::span<const std::int32_t> candidates,
                   std::span<const double> costs) override;

  struct Rivals {
    /// For each row in order, the nearest two at most.
    std::vector<simd::Pair> nearest;
    std::size_t within = 0;
  };

  /// The centers other than its own at which a row would cost less than its entry in `costs`. They
  /// lie within the rows' range.
  Rivals rivals(const Matrix& centers, const Labels& labels, std::span<const double> costs);

 private:
  [[nodiscard]] std::size_t share_size(std::size_t centers) const;
  template <class Take>
  void for_near_pairs(const Matrix& centers, const PackedRows& packed,
                      std::span<const std::int32_t> own, std::span<const double> costs,
                      const Take& take);

  Context& context_;
  MatrixView rows_;
  Filter filter_;
  PackedRows packed_;
  std::vector<std::uint32_t> list_;
};

}  // namespace kentron
