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

/// The rows as the engine takes them: the used columns, filled, and for a plain model scaled and
/// one-hot. They are the rows themselves if nothing changes, and take their place if they may.
Rows encode(Context& context, const TableModel& model, const Rows& rows, Positions positions,
            bool has_gaps);

}  // namespace kentron::data
