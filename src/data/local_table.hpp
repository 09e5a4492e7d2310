#pragma once

#include "data/table_part.hpp"
#include "data/table_shard.hpp"

namespace kentron::data {

/// A table whose rows are all in this process.
class LocalTable final : public TableShard {
 public:
  LocalTable(Context& context, PagedTable table, std::span<const double> more_weights = {})
      : part(context, std::move(table), more_weights), rows_(part.cells.size()) {}

  [[nodiscard]] const Table& head() const override { return part.head; }
  [[nodiscard]] std::size_t rows() const override { return rows_; }
  void order(const Order& order) override;
  std::vector<double> medians(std::size_t clusters, std::span<const ClusterColumn> wanted) override;
  Fit fit(const FitOptions& options) override;

  TablePart part;

 private:
  std::any answer(const Question& question) override;

  std::size_t rows_;
};

}  // namespace kentron::data
