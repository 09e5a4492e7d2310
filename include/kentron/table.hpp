#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kentron/errors.hpp"
#include "kentron/matrix.hpp"

namespace kentron {

struct Column {
  /// What a cell holds, if it is not NaN, which means missing.
  enum class Type {
    number,  ///< its value
    text,    ///< its index in `values`
    date,    ///< a date, a time or both: milliseconds since 1970 if the source says so, or else 0
    many,    ///< 0: the column has too many different texts to list
  };

  /// Unlike any other in the table.
  std::string name;
  Type type = Type::number;
  /// All different. Some may occur in no cell.
  std::vector<std::string> values{};
  /// Whether the source itself says that these are categories, as ARFF and data frames can.
  bool declared = false;
};

/// Rows of numbers, texts and gaps.
struct Table {
  std::vector<Column> columns;
  /// Dense, in host memory, with one column for each of `columns`.
  MatrixView cells;
  /// Whatever keeps the cells alive; null if the caller does.
  std::shared_ptr<const void> owner{};
  /// False if the source has no names, and the columns are column1, column2...
  bool named = true;
  /// One for each row if the source gives weights, as ARFF can.
  std::vector<double> weights{};
  /// Whether the columns share one unit, as in a .npy file. None is then scaled or left out
  /// unasked.
  bool vectors = false;
  /// Whether `fit` and `predict` may overwrite the cells, if they are float64, to save a copy.
  bool expendable = false;
};

/// One cell cannot be used. A caller who knows where cells came from can say so in its place.
struct CellError : DataError {
  CellError(const Table& table, std::size_t row_index, std::size_t column_index,
            const std::string& what_is_wrong)
      : CellError("column '" + table.columns[column_index].name + "', row index " +
                      std::to_string(row_index) + ": " + what_is_wrong,
                  row_index, column_index, what_is_wrong) {}
  CellError(const std::string& message, std::size_t row_index, std::size_t column_index,
            std::string what_is_wrong)
      : DataError(message), row(row_index), column(column_index), fault(std::move(what_is_wrong)) {}

  std::size_t row;
  std::size_t column;
  std::string fault;
};

}  // namespace kentron
