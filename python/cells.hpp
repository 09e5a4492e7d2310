#pragma once

// A table and the options of its fit, as Python passes them.

#include <memory>

#include "calls.hpp"
#include "data/arrow_batches.hpp"
#include "io/source.hpp"
#include "rows.hpp"

namespace kentron::python {

/// A data frame or an array, with a hold on its memory.
class Cells {
 public:
  explicit Cells(const Rows& rows) : rows_(rows.paged()) {}
  explicit Cells(const nb::capsule& capsule);

  [[nodiscard]] std::unique_ptr<io::Source> source(const RunOptions& run = {}) const;
  [[nodiscard]] std::size_t rows() const { return batches_ ? batches_->rows() : rows_.size(); }
  [[nodiscard]] ElementType type() const { return rows_.shape().type; }

  /// An array counts as a table without a header.
  [[nodiscard]] data::PagedTable to_fit(const TableOptions& options, const RunOptions& run) const;

 private:
  PagedRows rows_;
  std::shared_ptr<const data::ArrowBatches> batches_;
};

FitOptions search_options(const nb::dict& settings, const Weights& weights);
TableOptions table_options(const nb::dict& settings, const Weights& weights);

}  // namespace kentron::python
