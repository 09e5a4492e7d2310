#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "kentron/options.hpp"
#include "kentron/table.hpp"

namespace kentron {

/// One column in one group of rows. All is weighted, and gaps are passed over.
struct ColumnProfile {
  static constexpr double none = std::numeric_limits<double>::quiet_NaN();

  /// The weight of the gaps.
  double missing = 0;
  /// For numbers and dates, if any has weight.
  double mean = none;
  double median = none;
  /// The root of the squared differences from the mean over (weight - 1), if that is positive.
  double deviation = none;
  /// For text, the weight of each of the column's `values`.
  std::vector<double> counts{};
};

struct GroupProfile {
  std::size_t rows = 0;
  double weight = 0;
  std::vector<ColumnProfile> columns{};
};

struct Profile {
  GroupProfile all;
  std::vector<GroupProfile> clusters;
};

struct ProfileOptions {
  std::size_t clusters = 0;
  /// Each row's cluster, or -1 for none. May be empty if there are no clusters.
  std::span<const std::int32_t> labels{};
  bool medians = false;
};

/// Describes every column, in each cluster and in all the rows, under the table's weights. The bits
/// do not depend on the order of the rows.
Profile profile(const Table& table, const ProfileOptions& options, const RunOptions& run = {});

}  // namespace kentron
