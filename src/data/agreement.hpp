#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kentron/fit_record.hpp"

namespace kentron::data {

/// A column of known classes.
struct Classes {
  std::string name;
  std::vector<std::string> names{};
  /// For each row, its index in `names`, or -1 for a gap.
  Labels of_rows{};
};

/// Rows without a class or a cluster are passed over.
Agreement measure_agreement(const Classes& classes, const Labels& labels, std::size_t clusters);

}  // namespace kentron::data
