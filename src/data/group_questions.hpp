#pragma once

// Weighted sums over the columns of groups of rows. Each answer has an entry for each group.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "data/sums.hpp"

namespace kentron::data {

struct TablePart;

template <class Entry>
void merge_each(std::vector<Entry>& all, const std::vector<Entry>& more) {
  for (std::size_t i = 0; i < all.size(); ++i) all[i].merge(more[i]);
}

struct GroupSize {
  void merge(const GroupSize& other) {
    rows += other.rows;
    heaviest = std::max(heaviest, other.heaviest);
    weighted |= other.weighted;
  }

  /// The sums take weights times this, so that none is above 1.
  [[nodiscard]] double lighten() const { return weighted ? shrinking_factor(heaviest) : 1; }

  std::size_t rows = 0;
  double heaviest = 0;
  bool weighted = false;
};

/// The groups are the clusters, or all the rows are one.
struct Grouping {
  bool by_cluster = false;
  std::vector<GroupSize> sizes;
};

/// It refuses a weight that is negative or not finite.
struct CountGroups {
  using Answer = std::vector<GroupSize>;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) { merge_each(all, more); }

  /// 0 for all the rows as one group.
  std::size_t clusters = 0;
  bool by_weight = true;
};

struct Range {
  void merge(const Range& other) {
    gaps += other.gaps;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    off_flag = std::max(off_flag, other.off_flag);
  }

  double gaps = 0;
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  /// 0 if every value is 0 or 1.
  double off_flag = 0;
};

struct Extents {
  void merge(const Extents& other) {
    merge_each(ranges, other.ranges);
    missing.merge(other.missing);
    present.merge(other.present);
  }

  /// Only the gaps count rows without weight.
  std::vector<Range> ranges;
  /// The weights of the gaps and of the other cells, if rows have weights.
  Sums missing;
  Sums present;
};

struct MeasureExtents {
  using Answer = std::vector<Extents>;

  /// A column that holds 0 in every row.
  static constexpr std::size_t kNoColumn = SIZE_MAX;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) { merge_each(all, more); }

  Grouping grouping;
  std::vector<std::size_t> columns;
};

/// For each column, the weighted sum of a term that lies from -1 to 1.
struct SumTerms {
  using Answer = std::vector<Sums>;

  /// It is `value * shrink`, or if `squared` the square of that less `mean`, times `stretch`.
  struct Term {
    double shrink = 1;
    double mean = 0;
    double stretch = 1;
  };

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) { merge_each(all, more); }

  Grouping grouping;
  std::vector<std::size_t> columns;
  /// For each group, one for each column.
  std::vector<Term> terms{};
  bool squared = false;
};

/// For columns of indices, the weight of each index, one column after another.
struct WeighValues {
  using Answer = std::vector<Sums>;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) { merge_each(all, more); }

  Grouping grouping;
  std::vector<std::size_t> columns;
  /// Where each column's weights start, and then the end.
  std::vector<std::size_t> starts;
};

}  // namespace kentron::data
