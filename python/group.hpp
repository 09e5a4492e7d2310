#pragma once

#include "cells.hpp"

namespace kentron::python {

/// Rows that workers elsewhere hold.
struct Group {
  /// One round: from a request to the list of the workers' replies.
  nb::callable exchange;
  std::size_t count;
  /// Any rows with the same columns, of the same type.
  Cells like;
};

/// The workers have the weights, and there are no labels in the result.
Fit fit_data(const Group& group, const FitOptions& options, const RunOptions& run);
TableFit fit_data(const Group& group, const TableOptions& options, const RunOptions& run);

void define_group(nb::module_& module);

}  // namespace kentron::python
