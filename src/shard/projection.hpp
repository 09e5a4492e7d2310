#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/context.hpp"
#include "shard/packed_rows.hpp"

namespace kentron {

/// Shortens narrow rows to sketches, which are never farther apart than the rows.
///
/// For any matrix A of norm at most 1, let B be the root of I - A'A. Then x -> (Ax, Bx) keeps all
/// distances, and replacing Bx by its length, the root of |x|^2 - |Ax|^2, can only shorten them.
/// A holds the leading principal axes, so that little is lost. They need not be accurate.
class Projection {
 public:
  /// Onto the first `width - 1` rows of `axes`.
  Projection(Context& context, const MatrixView& axes, std::size_t width, const Filter& filter);

  [[nodiscard]] const simd::Packing& packing() const { return packing_; }
  /// For rows of this coarseness. Only its `limit` holds: sketches bound distances from below.
  [[nodiscard]] Slack slack(float coarse) const { return slack_.with_coarse(coarse_ + coarse); }

  void sketch(const simd::Packed& rows, std::size_t count, const simd::Packed& sketches) const;

  /// The centers' sketches, for a guess at the nearest. Sketches take all that they leave out of a
  /// row and of a center to point the same way; it is far likelier to stand at right angles.
  [[nodiscard]] PackedRows for_guessing(const simd::Packed& sketches, std::size_t count) const;

 private:
  simd::Packing packing_;
  /// What sketching adds to the rows' own.
  float coarse_ = 0;
  Slack slack_;
  PackedRows axes_;
  std::vector<std::int32_t> axis_list_;
  /// Brings the norm of the packed axes below 1.
  float shrink_ = 0;
};

/// About the leading `count` principal axes of the rows' directions in `frame`, as float32 rows.
/// More `rounds`, on a larger sample, come nearer.
OwnedRows principal_axes(Context& context, const RowSource& rows, const simd::Frame& frame,
                         std::size_t count, int rounds);

}  // namespace kentron
