#include "in_group.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "base/random.hpp"
#include "group/group_table.hpp"
#include "group/worker.hpp"

namespace kentron::testing {
namespace {

struct Machine {
  void start() {
    worker = std::make_unique<group::Worker>(group::Holding{partitions, weights}, run);
  }

  RunOptions run;
  std::vector<group::Partition> partitions{};
  std::vector<double> weights{};
  std::unique_ptr<group::Worker> worker{};
};

std::vector<Machine> deal(const MatrixView& rows, std::span<const double> weights,
                          const Dealing& dealing, Random& random) {
  std::set<std::size_t> ends{rows.rows};
  for (std::size_t i = 1; i < dealing.partitions; ++i) ends.insert(1 + random.bits() % rows.rows);
  std::vector<Machine> machines;
  std::size_t first = 0;
  std::size_t dealt = 0;
  for (const std::size_t end : ends) {
    if (machines.size() < dealing.runs.size()) machines.push_back({dealing.runs[dealt]});
    Machine& machine = machines[dealt++ % dealing.runs.size()];
    machine.partitions.push_back({{{}, rows.slice(first, end - first)}, first});
    for (; first < end; ++first) {
      if (!weights.empty()) machine.weights.push_back(weights[first]);
    }
  }
  return machines;
}

}  // namespace

Fit fit_in_group(const MatrixView& rows, const FitOptions& options, const Dealing& dealing) {
  Random random(dealing.seed);
  std::vector<Machine> machines = deal(rows, options.weights, dealing, random);
  group::Workers workers([&](const std::string& request) {
    std::vector<std::string> replies;
    for (Machine& machine : machines) {
      if (!machine.worker || random.fraction() < dealing.loss) machine.start();
      replies.push_back(machine.worker->reply(request));
    }
    return replies;
  });
  const RunOptions run;
  Context context(run);
  Fit found = group::GroupTable(context, workers, rows.rows).fit(options);
  workers.ask(group::Confirm{});
  found.labels.resize(rows.rows);
  for (const Machine& machine : machines) {
    std::size_t place = 0;
    for (const auto& [table, index] : machine.partitions) {
      machine.worker->labels().read(place, table.cells.size(), &found.labels[index]);
      place += table.cells.size();
    }
  }
  return found;
}

}  // namespace kentron::testing
