#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shard/host_rows.hpp"
#include "simd/packed.hpp"

namespace kentron {

/// The coarse view of some data: where it lies, how it is packed, and what that costs in precision.
struct Filter {
  simd::Packing packing;
  simd::Frame frame;
  Slack::Errors errors;
  Slack slack;
  Slack tilted_slack;
  /// The squared length of a typical packed row.
  double typical_norm = 0;

  Filter() = default;
  /// For `rows` and any centers, none with a value beyond `largest`.
  Filter(Context& context, const RowSource& rows, double largest, bool narrow);

  [[nodiscard]] bool covers(double largest) const {
    return largest * frame.scale <= simd::Packing::kReach;
  }
};

/// Where the bulk of a sample lies, whatever its outliers. Filters are finest near its middle.
struct Bulk {
  std::vector<double> middle;
  /// The median squared distance from there.
  double spread = 0;

  explicit Bulk(const MatrixView& sample);
};

/// Packed rows with their memory. One more row follows them, infinitely far from everything, to
/// fill up lists of centers.
class PackedRows {
 public:
  PackedRows() = default;
  PackedRows(const simd::Packing& packing, std::size_t count);
  PackedRows(Context& context, const simd::Packing& packing, const MatrixView& rows,
             const simd::Frame& frame);

  [[nodiscard]] const simd::Packed& view() const { return view_; }

 private:
  Buffer<float> words_;
  simd::Packed view_;
};

/// 0, 1, 2 and so on: a list of all rows.
std::vector<std::uint32_t> all_rows(std::size_t count);

/// A list of all centers, filled up to whole tiles with the row that follows them.
std::vector<std::int32_t> all_centers(std::size_t count);

}  // namespace kentron
