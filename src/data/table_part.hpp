#pragma once

#include <span>

#include "base/labelled_rows.hpp"
#include "data/paged_table.hpp"

namespace kentron::data {

/// The rows of a table that one process holds, on their way to the engine.
struct TablePart {
  /// `more_weights` multiply the table's own.
  TablePart(Context& threads, PagedTable table, std::span<const double> more_weights = {});

  [[nodiscard]] LabelledRows labelled_cells() const { return {cells, weights, labels}; }

  /// Calls `work(run)` with each window of `labelled_cells`.
  template <class Work>
  void for_each_window(const Work& work) const {
    labelled_cells().for_each_window(context.memory(), 0, work);
  }

  Context& context;
  /// As `PagedTable::head`, less its weights.
  Table head;
  /// As wide as the table.
  PagedRows cells;
  Paged<double> weights;
  /// What the engine clusters. At first they are the cells.
  PagedRows encoded;
  /// Once there are clusters. A classifier gives -1 to rows that are in none.
  Paged<std::int32_t> labels;
};

}  // namespace kentron::data
