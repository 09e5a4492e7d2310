#pragma once

#include <cstddef>

#include "base/magnitudes.hpp"
#include "kentron/matrix.hpp"

namespace kentron {

/// What must be known of all rows, wherever they lie, before any is summed.
struct Survey {
  ElementType type = ElementType::float64;
  std::size_t rows = 0;
  std::size_t columns = 0;
  Magnitudes values;
  Magnitudes weights{1, 1};
  bool weighted = false;

  void merge(const Survey& other) {
    rows += other.rows;
    values.merge(other.values);
    weights.merge(other.weights);
    weighted |= other.weighted;
  }
};

}  // namespace kentron
