#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "data/local_table.hpp"
#include "io/wanted.hpp"
#include "shard/shard.hpp"

namespace kentron::group {

/// Consecutive rows of the data. A matrix is a table without a head.
struct Partition {
  data::PagedTable table;
  /// That of its first row in the whole data.
  std::size_t index = 0;
};

/// What a worker starts with.
struct Holding {
  /// At least one, by rising index, and none empty.
  std::vector<Partition> partitions;
  /// For the rows of one partition after another, or none.
  std::span<const double> weights{};
  /// What the tables were read with.
  std::vector<io::Wanted> wanted{};
  NaValues na{};
};

/// A worker's rows, and all that its orders have made of them.
struct WorkerState {
  Context& context;
  Holding holding;

  std::optional<data::LocalTable> table{};
  std::vector<Feature> features{};
  Metric metric = Metric::euclidean;
  Survey survey{};
  std::unique_ptr<Space> space{};
  std::unique_ptr<LocalShard> shard{};
  /// In the last pass.
  std::size_t moved = 0;
};

}  // namespace kentron::group
