#pragma once

#include <limits>
#include <vector>

#include "kentron/matrix.hpp"

namespace kentron {

/// Centers, and how the rows of a stand-in fare with them.
struct Solution {
  Matrix centers;
  Labels labels;
  /// Times the rows' weights.
  std::vector<double> costs;
  double error = std::numeric_limits<double>::infinity();
};

}  // namespace kentron
