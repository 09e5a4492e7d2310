#pragma once

#include <cstddef>
#include <span>

#include "data/table_shard.hpp"

namespace kentron::data {

/// A column to profile.
struct Field {
  static Field of(const ModelColumn& column, std::size_t position) {
    return {position, column.role() == Role::numeric ? Column::Type::number : Column::Type::text,
            column.categories.size()};
  }

  std::size_t position = 0;
  Column::Type type = Column::Type::number;
  /// For text, the number of its values.
  std::size_t values = 0;
};

/// The labels are the table's own. The clusters get no columns if there would be more than
/// `most_pairs` among them.
Profile profile_fields(TableShard& table, std::span<const Field> fields,
                       const ProfileOptions& options, std::size_t most_pairs = SIZE_MAX);

}  // namespace kentron::data
