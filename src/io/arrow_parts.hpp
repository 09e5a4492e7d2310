#pragma once

#include <optional>
#include <span>

#include "data/arrow_batches.hpp"
#include "io/joined_columns.hpp"

namespace kentron::io {

/// Reads Parquet batches or data frame partitions, one after another, into one table.
class ArrowParts {
 public:
  /// `wanted` must outlive this.
  ArrowParts(std::span<const Wanted> wanted, const NaValues& na, RunOptions run);

  /// The part may be empty. Its rows' indices follow on, or start at a higher `index`.
  void add(const data::ArrowBatches& part, std::optional<std::size_t> index = {});

  [[nodiscard]] const PartColumns& columns() const { return joined_.joined(); }
  /// At least one part has been added. The cells are expendable.
  [[nodiscard]] data::PagedTable table() const;

 private:
  std::span<const Wanted> wanted_;
  NaValues na_;
  RunOptions run_;
  Memory memory_{run_.memory};
  JoinedColumns joined_;
  std::optional<data::Header> header_;
  PagedRows cells_;
};

}  // namespace kentron::io
