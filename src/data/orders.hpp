#pragma once

// The steps that take a table's cells to the engine's rows.

#include <cstddef>
#include <optional>
#include <vector>

#include "kentron/table_model.hpp"

namespace kentron::data {

struct TablePart;

/// Turns the cells of some columns into what a model means by them. The columns then hold numbers.
struct Recode {
  struct Step {
    std::size_t position = 0;
    /// Without one, only the gaps are marked.
    std::optional<ModelColumn> target{};
    /// Whether the column is the rows' weights.
    bool weighs = false;
  };

  /// A word where a number is needed is a CellError.
  void carry_out(TablePart& part) const;

  NaValues na;
  std::vector<Step> steps{};
};

/// Multiplies the rows' weights by a column. A cell that is no weight is a CellError.
struct TakeWeights {
  void carry_out(TablePart& part) const;

  std::size_t column = 0;
};

struct Encode {
  void carry_out(TablePart& part) const;

  /// The model's columns, and whether it is plain.
  std::vector<ModelColumn> columns;
  bool plain = false;
  bool has_gaps = false;
  /// Whether the cells will be asked about again.
  bool keeps_cells = false;
};

}  // namespace kentron::data
