#pragma once

#include <string>
#include <vector>

#include "data/statistics.hpp"
#include "kentron/table_model.hpp"

namespace kentron::data {

/// A table in a model's terms.
struct Conformed {
  /// Numbers, the indices of the model's categories, gaps, and `kUnknown` for other categories.
  Rows rows;
  /// The rest is for each of the model's used columns: where it is in `rows`,
  std::vector<std::size_t> positions;
  /// and the first category that the model has not seen, with its row.
  std::vector<std::optional<std::pair<std::size_t, std::string>>> first_unseen{};
};

/// Matches the columns by name and the categories by value.
Conformed conform(Context& context, const TableModel& model, const Table& table);

/// What the engine said of a cell of the encoded rows, as of the table's. `positions` says where
/// the table has each used column.
CellError in_table_terms(const CellError& error, const TableModel& model, const Table& table,
                         Positions positions);

/// Makes the rows that the engine takes: the used columns, filled, and for a plain model scaled and
/// one-hot.
class Encoder {
 public:
  /// `positions` says where the rows have each used column.
  Encoder(const TableModel& model, Positions positions, bool has_gaps);

  /// False if rows of this width can go to the engine as they are.
  [[nodiscard]] bool changes(std::size_t columns) const {
    return changes_ || columns != steps_.size();
  }
  [[nodiscard]] std::size_t width() const { return width_; }

  /// `out` may be where the rows are, if they are float64 and as wide.
  void run(Context& context, const MatrixView& rows, double* out) const;

 private:
  /// The work on one column.
  struct Step {
    std::size_t position;
    Feature feature;
    double fill;
  };

  double* encode_row(const double* row, double* out) const;

  std::vector<Step> steps_;
  bool plain_;
  bool changes_;
  std::size_t width_;
};

}  // namespace kentron::data
