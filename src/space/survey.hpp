#pragma once

#include <algorithm>
#include <cstddef>

#include "base/magnitudes.hpp"
#include "kentron/matrix.hpp"

namespace kentron {

/// What must be known of all rows, wherever they lie, before any is summed.
struct Survey {
  ElementType type = ElementType::float64;
  bool sparse = false;
  /// Whether the rows come with features.
  bool mixed = false;
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// The number of values that are stored.
  std::size_t cells = 0;
  Magnitudes values{};
  /// The greatest magnitude that a distance meets, after any scaling.
  double reach = 0;
  bool gaps = false;
  Magnitudes weights{1, 1};
  bool weighted = false;
  /// The number of rows whose weight is 0.
  std::size_t weightless = 0;

  void merge(const Survey& other) {
    rows += other.rows;
    cells += other.cells;
    values.merge(other.values);
    reach = std::max(reach, other.reach);
    gaps |= other.gaps;
    weights.merge(other.weights);
    weighted |= other.weighted;
    weightless += other.weightless;
  }
};

}  // namespace kentron
