#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kentron/table_model.hpp"

// What sets clusters apart. docs/tables.md gives the rules.

namespace kentron {

/// A column, with a row of `averages.clusters` for each group.
struct ExplainedColumn {
  /// How far a group lies from all the rows, in deviations; 0 if it has only gaps.
  [[nodiscard]] double contrast(std::size_t group, std::size_t category) const;

  ColumnAverages averages;
  /// Of numbers, over all the rows. It is estimated if the model does not record it.
  double deviation = 0;
  /// Whether only each center's commonest category is known, so that shares are not those of rows.
  bool modes_only = false;
  /// The category that differs most among the groups, of those that repeat no column before this
  /// one; of two, yes or the rarer.
  std::size_t telling_category = 0;
  /// The weighted mean of that category's squared contrasts.
  double importance = 0;
};

/// One way in which a group differs from all the rows.
struct Trait {
  std::size_t column = 0;
  /// 0 for numbers.
  std::size_t category = 0;
  /// The mean or the share, in the group and in all the rows.
  double value = 0;
  double overall = 0;
  double contrast = 0;
  /// The number of further columns that have the same shares.
  std::size_t alike = 0;
};

/// A cluster, or all the prototypes of a class.
struct ExplainedGroup {
  /// The cluster's number, or the class.
  std::string name;
  std::size_t centers = 0;
  /// Absent if the model has no record of its fit. All centers then weigh the same.
  std::optional<std::size_t> rows{};
  /// Of the weight of all the rows.
  double share = 0;
  /// Up to four in `Explanation::columns`, the strongest first.
  std::vector<Trait> traits{};
  /// One for each of `Explanation::described` that the group has a value in.
  std::vector<Trait> described{};
};

struct Explanation {
  /// Below this contrast, a trait is not worth a mention.
  static constexpr double kNotable = 0.25;

  /// The clustered columns in the table's order, and those of `TableOptions::describe` in its.
  std::vector<ExplainedColumn> columns;
  std::vector<ExplainedColumn> described{};
  /// The indices of `columns`, the most important first.
  std::vector<std::size_t> ranking{};
  std::vector<ExplainedGroup> groups{};
};

/// Works from the model alone.
Explanation explain(const TableModel& model);

struct ExampleRow {
  std::size_t row = 0;
  /// To its center, as in `Assessment`.
  double distance = 0;
  /// For the farthest rows: which of the clustered columns lies farthest from the center.
  std::size_t oddest = 0;
};

/// A sample of the rows, along the two principal axes of their directions from the mean. A few far
/// rows cannot sway those.
struct Scatter {
  struct Point {
    std::array<double, 2> place{};
    std::int32_t group = 0;
  };
  /// A column, or a column's category, that rises or falls along an axis.
  struct Loading {
    std::size_t column = 0;  ///< in `TableModel::columns`
    std::size_t category = 0;
    bool rises = true;
  };
  struct Axis {
    /// The part of the sample's variance that lies along it.
    double variance = 0;
    /// Up to two, the strongest first.
    std::vector<Loading> loadings{};
  };

  std::vector<Point> points;
  std::array<Axis, 2> axes{};
};

/// What only the rows can show.
struct Examples {
  /// For each group, the two rows nearest to their centers, and the two farthest of the others.
  std::vector<std::vector<ExampleRow>> typical;
  std::vector<std::vector<ExampleRow>> farthest;
  Scatter scatter{};
};

/// Labels the table as `predict` does. Its cells are never overwritten.
Examples find_examples(const TableModel& model, const Table& table, const RunOptions& run = {});

}  // namespace kentron
