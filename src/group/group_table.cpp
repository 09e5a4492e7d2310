#include "group/group_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fit/api.hpp"
#include "group/group_shard.hpp"

namespace kentron::group {

GroupTable::GroupTable(Context& context, Workers& workers, std::size_t rows, Table head,
                       JoinPartitions join)
    : context_(context), workers_(workers), rows_(rows), head_(std::move(head)) {
  workers.order(std::move(join));
}

std::any GroupTable::answer(const data::Question& question) {
  return std::visit([&](const auto& asked) { return workers_.answer(asked); }, question);
}

void GroupTable::order(const data::Order& order) {
  std::visit([&](const auto& given) { workers_.order(given); }, order);
}

std::vector<double> GroupTable::medians(std::size_t clusters,
                                        std::span<const ClusterColumn> wanted) {
  Medians medians(std::max<std::size_t>(clusters, 1), head().columns.size());
  const auto of = clusters == 0 ? SiftRows::Of::all_cells : SiftRows::Of::cells_by_cluster;
  return find_medians(workers_, of, medians, wanted);
}

Fit GroupTable::fit(const FitOptions& options) {
  const std::size_t clusters = input_to_fit({}, {}, options).clusters;
  GroupShard shard(context_, workers_, {options.metric, options.features, clusters});
  const std::unique_ptr<Space> space = make_space(options.metric, options.features, shard.survey());
  shard.enter(*space);
  Fit found = fit_on(context_, shard, *space, options);
  workers_.order(KeepLabels{});
  return found;
}

io::PartColumns join_columns(Workers& workers, std::span<const io::Wanted> wanted,
                             const NaValues& na) {
  io::JoinedColumns all(wanted, na);
  for (const auto& [index, columns] : workers.ask(DescribePartitions{})) {
    try {
      all.add(columns);
    } catch (const DataError& error) {
      throw DataError(fmt::format("in the partition from row index {}, {}", index, error.what()));
    }
  }
  return all.joined();
}

}  // namespace kentron::group
