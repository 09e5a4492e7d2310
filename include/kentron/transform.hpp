#pragma once

#include <span>
#include <string>
#include <vector>

#include "kentron/kentron.hpp"
#include "kentron/table_model.hpp"

namespace kentron {

/// Writes each row's distance to every center, row after row, in the units of
/// `Assessment::distances`. The rows are in host memory, and the CPU does the work.
///
/// A row's bits depend only on the row and the model. They are 0 at a center, and elsewhere agree
/// with the reference distance to about twelve digits, however far the origin is. A distance too
/// large for a float is given as the largest one.
void transform(const ModelView& model, const MatrixView& rows, std::span<double> distances,
               const RunOptions& run = {});
void transform(const ModelView& model, const MatrixView& rows, std::span<float> distances,
               const RunOptions& run = {});

struct TableDistances {
  /// Row after row, in scaled units.
  std::vector<double> distances;
  /// As in `TablePrediction`.
  std::vector<std::string> notes;
};

/// The same for a table, which is read as `predict` reads it.
TableDistances transform(const TableModel& model, const Table& table, const RunOptions& run = {});

}  // namespace kentron
