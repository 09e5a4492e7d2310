#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/paged_rows.hpp"
#include "kentron/table_model.hpp"

// Tables that may be too long for memory. The public functions on a `Table` are these, with one
// window.

namespace kentron::data {

struct PagedTable {
  /// A table that breaks the rules of its type is a DataError.
  static PagedTable of(const Table& table);

  /// For what needs all the cells at once. See `PagedRows::whole`.
  [[nodiscard]] Table whole(const Memory& memory) const;

  /// A copy of the rows at these places, without weights.
  [[nodiscard]] Table excerpt(Context& context, std::span<const std::size_t> places) const;

  /// Calls `work(table, first)` with each window as a table without weights. It may pin `further`
  /// bytes for each row, and the rows that its errors name count from the window's first.
  void for_each_window(const Memory& memory, std::size_t further,
                       const std::function<void(const Table&, std::size_t)>& work) const;

  /// All but the cells, which it lacks.
  Table head;
  PagedRows cells;
};

struct PagedFit {
  /// Without its labels.
  TableFit fit;
  Paged<std::int32_t> labels;
};

/// As `TablePrediction`.
struct PagedPrediction {
  Paged<std::int32_t> labels;
  Paged<double> distances;
  std::vector<std::string> notes;
};

PagedFit fit_paged(const PagedTable& table, const TableOptions& options, const RunOptions& run);

PagedPrediction predict_paged(const TableModel& model, const PagedTable& table, bool distances,
                              const RunOptions& run);

}  // namespace kentron::data
