#pragma once

#include <cstddef>
#include <vector>

#include "base/buffer.hpp"
#include "simd/scan.hpp"
#include "space/space.hpp"

namespace kentron {

/// Centers laid out for the reference costs of mixed or sparse rows, which are taken to all centers
/// at once and need no filter.
class Scanner {
 public:
  /// With room for `k` centers.
  Scanner(const Space& space, std::size_t k);

  /// Whether the rows of this space are scanned.
  static bool serves(const Space& space) {
    return space.survey().sparse || !space.features().empty();
  }

  /// The number of values that it keeps for each center.
  [[nodiscard]] std::size_t lines() const { return lines_.count; }
  /// About the work of one row against one center, in multiply-adds.
  [[nodiscard]] std::size_t pair_cost() const;

  /// Takes in one group of `simd::kScanGroup` centers. Threads may load different groups at once.
  void load(const Matrix& centers, std::size_t group);

  void run(const simd::Scan& scan) const;

 private:
  void load_mixed(std::span<const double> center, std::size_t j);

  const Space& space_;
  std::vector<simd::MixedColumn> columns_;
  /// Empty if no column is scaled.
  std::vector<double> offsets_;
  std::vector<double> divisors_;
  /// For each center, whether it has a gap in place of a number.
  std::vector<std::uint8_t> gaps_;
  Buffer<double> values_;
  simd::Lines lines_;
};

}  // namespace kentron
