#pragma once

// Questions on what kind of numbers a column holds. They pay no heed to weights.

#include <cstddef>
#include <limits>
#include <set>
#include <vector>

#include "data/group_questions.hpp"

namespace kentron::data {

/// The different numbers of a column.
struct ListNumbers {
  struct Answer {
    std::set<double> numbers;
    bool all_whole = true;
  };

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, Answer more) {
    all.numbers.merge(more.numbers);
    all.all_whole &= more.all_whole;
  }

  std::size_t column = 0;
  /// If not 0, the list may end at so many, or at a fraction. If 0, infinity is refused.
  std::size_t enough = 0;
};

/// What a column may be. Each test soon fails on measurements, and is then left off.
struct NumberFacts {
  /// Consecutive rows, and the values in the first and the last of them.
  struct Piece {
    std::size_t index;
    double first;
    double last;
  };

  void merge(const NumberFacts& other);

  /// Whether all are packed dates, or no less than a date can be.
  bool dates = true;
  /// Whether they are whole, span no more than the rows do, and the first does not repeat.
  bool compact = true;
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  /// Whether within each piece they count up, and start again only from the table's first value.
  bool counting = true;
  std::size_t starts = 0;
  std::vector<Piece> pieces{};
};

struct ScreenNumbers {
  using Answer = std::vector<NumberFacts>;

  struct Column {
    std::size_t position;
    double least_date;
    /// In the table's first row.
    double first;
  };

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) { merge_each(all, more); }

  std::vector<Column> columns;
  /// In the whole table.
  std::size_t rows = 0;
  /// Counting that starts more often than this is no counting.
  std::size_t most_starts = 0;
};

/// The values of a column, or in a long table those of one hash class. A value that repeats is in
/// the sample each time or never.
struct SampleKeys {
  /// The sample has about this many at most, and half as many at least.
  static constexpr std::size_t kMost = 1 << 18;

  struct Answer {
    /// False if a value is a gap or a fraction, or they are too many to be all different.
    bool may_be_keys = true;
    std::vector<double> values;
  };

  [[nodiscard]] Answer answer(const TablePart& part) const;
  static void merge(Answer& all, const Answer& more) {
    all.may_be_keys &= more.may_be_keys;
    all.values.insert(all.values.end(), more.values.begin(), more.values.end());
  }

  std::size_t column = 0;
  /// In the whole table.
  std::size_t rows = 0;
};

}  // namespace kentron::data
