#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kentron/table_model.hpp"
#include "weka/flags.hpp"
#include "weka/starts.hpp"

namespace kentron::weka {

struct Clustering {
  /// As it was clustered: with its gaps filled, unless they are kept.
  Table table;
  Starts starts;
  TableModel model{};
  /// Each row's nearest center.
  Labels labels{};
  /// The clusters that the centers were computed from. They differ from `labels` only if the limit
  /// on iterations ended the run.
  Labels members{};
  std::int64_t iterations = 0;
  double error = 0;
  std::vector<std::string> notes{};
};

/// Lloyd's algorithm, with Weka's starts and Weka's rules for stopping and for empty clusters.
Clustering cluster(const Table& table, const Flags& flags);

}  // namespace kentron::weka
