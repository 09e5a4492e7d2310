#pragma once

#include <memory>

#include "data/arrow_batches.hpp"
#include "io/source.hpp"

namespace kentron::io {

/// A data frame, or any other Arrow data, read as a file is.
class ArrowSource final : public Source {
 public:
  ArrowSource(std::shared_ptr<const data::ArrowBatches> batches, RunOptions run)
      : batches_(std::move(batches)), run_(std::move(run)) {}

  [[nodiscard]] const data::Header& header() const override { return batches_->header(); }
  data::PagedTable read(std::span<const Wanted> wanted, const NaValues& na) override;
  [[nodiscard]] std::string place_of(std::size_t row, std::size_t column) const override;
  /// Only the library that made the data can write it.
  void write(Output& output, const RowResults& results) const override;

 private:
  std::shared_ptr<const data::ArrowBatches> batches_;
  RunOptions run_;
};

}  // namespace kentron::io
