#pragma once

#include <span>

#include "data/arrow_batches.hpp"

namespace kentron::data {

/// What is needed of a column.
enum class Need {
  gaps,        ///< only where they are; its type is `many`
  role,        ///< its values, unless they are so many texts that it will be left out
  values,      ///< all of them
  categories,  ///< all of them, and integers as texts, since float64 would confuse long ones
};

/// `needs` has an entry for each column, and `cells` has room for all the rows.
std::vector<Column> read_arrow_cells(const ArrowBatches& batches, std::span<const Need> needs,
                                     const NaValues& na, const RunOptions& run, double* cells);

}  // namespace kentron::data
