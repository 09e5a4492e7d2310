#pragma once

#include "group/workers.hpp"
#include "io/wanted.hpp"

namespace kentron::group {

/// The workers' partitions as one table, or as one matrix.
class GroupTable final : public data::TableShard {
 public:
  /// `head` is as in `PagedTable`, and `join` makes it that of every partition.
  GroupTable(Context& context, Workers& workers, std::size_t rows, Table head = {},
             JoinPartitions join = {});

  [[nodiscard]] const Table& head() const override { return head_; }
  [[nodiscard]] std::size_t rows() const override { return rows_; }
  void order(const data::Order& order) override;
  std::vector<double> medians(std::size_t clusters, std::span<const ClusterColumn> wanted) override;
  Fit fit(const FitOptions& options) override;

 private:
  std::any answer(const data::Question& question) override;

  Context& context_;
  Workers& workers_;
  std::size_t rows_;
  Table head_;
};

/// The columns of all the partitions together, which were read with these arguments. A DataError
/// names the first row of a partition that does not go with those before it.
io::PartColumns join_columns(Workers& workers, std::span<const io::Wanted> wanted,
                             const NaValues& na);

}  // namespace kentron::group
