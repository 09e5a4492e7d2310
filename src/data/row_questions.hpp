#pragma once

// Questions that look at whole rows, or for one.

#include <cstddef>
#include <map>
#include <utility>
#include <variant>
#include <vector>

#include "data/sums.hpp"
#include "kentron/kentron.hpp"

namespace kentron::data {

struct TablePart;

/// The cells of one row; none from a part that lacks it.
struct ReadRow {
  using Answer = std::vector<double>;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) {
    all.insert(all.end(), more.begin(), more.end());
  }

  std::size_t index = 0;
};

/// Throws a CellError for the first infinity in a column.
struct RequireFinite {
  using Answer = std::monostate;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer /*all*/, Answer /*more*/) {}

  std::size_t column = 0;
};

/// The number of rows that have gaps in all these columns.
struct CountBlankRows {
  using Answer = std::size_t;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, Answer more) { all += more; }

  std::vector<std::size_t> columns;
};

/// The number of rows of each class in each cluster, where there are any. Rows without a class or
/// a cluster are passed over.
struct CountClasses {
  using Answer = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) {
    for (const auto& [cell, rows] : more) all[cell] += rows;
  }

  /// It holds the indices of the classes.
  std::size_t column = 0;
};

/// Each cluster's part of the error, times `shrink`, which brings the whole below 1.
struct SumErrors {
  using Answer = Sums;

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) { all.merge(more); }

  Model model;
  double shrink = 1;
  /// In the whole table.
  std::size_t rows = 0;
};

}  // namespace kentron::data
