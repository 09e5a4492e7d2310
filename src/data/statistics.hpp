#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "base/two_double.hpp"
#include "data/rows.hpp"
#include "data/table_shard.hpp"

namespace kentron::data {

using Positions = std::span<const std::size_t>;

/// One column. Only `gaps` counts the rows without weight.
struct Extent {
  [[nodiscard]] bool is_empty() const { return least > most; }
  [[nodiscard]] bool has_infinity() const {
    return !is_empty() && (std::isinf(least) || std::isinf(most));
  }

  std::size_t gaps = 0;
  /// The weights of the gaps and of the other cells, times `GroupSize::lighten`.
  double missing = 0;
  TwoDouble present;
  double least = 0;
  double most = 0;
  /// Whether every value is 0 or 1.
  bool is_flag = false;
};

/// NaN for an empty column.
struct Moments {
  double mean = kGap;
  /// That of the population.
  double deviation = kGap;
};

/// Weighted statistics of a table's columns in each cluster, or in all its rows. No bit depends on
/// the order of the rows, on the threads or on where the rows lie.
///
/// Results are for each group in turn, and within it for each of the given columns.
class Statistics {
 public:
  explicit Statistics(TableShard& table, const CountGroups& groups = {})
      : table_(table), grouping_{groups.clusters > 0, table.ask(groups)} {}

  [[nodiscard]] const std::vector<GroupSize>& groups() const { return grouping_.sizes; }

  [[nodiscard]] std::vector<double> weights() const;
  [[nodiscard]] std::vector<Extent> extents(Positions columns) const;
  /// `extents` are those of the same columns.
  [[nodiscard]] std::vector<Moments> moments(Positions columns,
                                             std::span<const Extent> extents) const;
  [[nodiscard]] std::vector<double> medians(Positions columns) const;
  /// For columns of indices, the weight of each index. `sizes` says how many each column may hold.
  [[nodiscard]] std::vector<std::vector<double>> value_weights(Positions columns,
                                                               Positions sizes) const;

 private:
  [[nodiscard]] std::vector<double> averages(const SumTerms& terms,
                                             std::span<const Extent> extents) const;

  TableShard& table_;
  Grouping grouping_;
};

/// Of rows without weights that are all at hand.
std::vector<Extent> measure_extents(Context& context, const MatrixView& cells, Positions columns);

/// 0, 1, 2 and so on.
std::vector<std::size_t> all_positions(std::size_t count);

}  // namespace kentron::data
