#include "group/requests.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "fit/shards.hpp"
#include "group/worker_state.hpp"

namespace kentron::group {

DescribePartitions::Answer DescribePartitions::answer(WorkerState& state) {
  Answer columns;
  for (const auto& [table, index] : state.holding.partitions) {
    columns.emplace(index, io::PartColumns::of(table, state.context.memory()));
  }
  return columns;
}

void JoinPartitions::carry_out(WorkerState& state) const {
  Holding& holding = state.holding;
  std::vector<Partition> partitions = std::move(holding.partitions);
  const MatrixView& shape = partitions.front().table.cells.shape();
  PagedRows cells(shape.type, shape.columns);
  for (auto& [table, index] : partitions) {
    if (columns) io::restate(table, *columns, holding.wanted, holding.na, state.context.memory());
    cells.append(table.cells, index);
  }
  state.table.emplace(state.context, data::PagedTable{partitions.front().table.head, cells},
                      holding.weights);
}

void OpenShard::carry_out(WorkerState& state) const {
  const data::TablePart& part = state.table->part;
  state.metric = metric;
  state.features = features;
  state.shard =
      make_shard(state.context, {part.encoded, part.weights, metric, state.features, clusters},
                 state.context.options().device);
  state.survey = state.shard->survey();
}

Survey ReadSurvey::answer(WorkerState& state) { return state.survey; }

void EnterSpace::carry_out(WorkerState& state) const {
  state.space = make_space(state.metric, state.features, survey);
  state.shard->enter(*state.space);
}

void Relabel::carry_out(WorkerState& state) const {
  state.shard->place(centers.view());
  if (!tallies) return state.shard->label();
  state.moved = state.shard->assign().moved;
}

void KeepLabels::carry_out(WorkerState& state) {
  state.table->part.labels = std::exchange(state.shard, nullptr)->labels();
}

ReadTallies::Answer ReadTallies::answer(WorkerState& state) {
  return {state.moved, state.shard->tallies()};
}

void ReadTallies::merge(Answer& all, const Answer& more) {
  all.moved += more.moved;
  std::ranges::transform(all.tallies, more.tallies, all.tallies.begin(), std::plus());
}

ExactTotal SumCosts::answer(WorkerState& state) { return state.shard->error(); }

RankRows::Answer RankRows::answer(WorkerState& state) const {
  return state.shard->top_rows(ranking);
}

void RankRows::merge(Answer& all, const Answer& more) const {
  all.insert(all.end(), more.begin(), more.end());
  std::inplace_merge(all.begin(), all.end() - std::ssize(more), all.end());
  all.resize(std::min(all.size(), ranking.count));
}

FetchRows::Answer FetchRows::answer(WorkerState& state) const {
  const PagedRows& rows = state.table->part.encoded;
  Answer found;
  std::vector<RankedRow> own;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (rows.place_of(indices[i]) == rows.size()) continue;
    found.places.push_back(i);
    own.push_back({.index = indices[i]});
  }
  if (own.empty()) return found;
  const OwnedRows fetched = state.shard->fetch(own);
  const auto* values = static_cast<const char*>(fetched.view().data);
  found.values.assign(values, values + own.size() * fetched.view().row_bytes());
  return found;
}

void FetchRows::merge(Answer& all, const Answer& more) {
  all.places.insert(all.places.end(), more.places.begin(), more.places.end());
  all.values.insert(all.values.end(), more.values.begin(), more.values.end());
}

SiftRows::Answer SiftRows::answer(WorkerState& state) const {
  const data::TablePart& part = state.table->part;
  LabelledRows rows = part.labelled_cells();
  if (of == Of::shard) rows = {part.encoded, part.weights, state.shard->labels()};
  if (of == Of::all_cells) rows.labels = {};
  return sift(state.context, rows, sifting);
}

void SiftRows::merge(Answer& all, Answer more) const {
  for (std::size_t i = 0; i < all.size(); ++i) all[i].merge(std::move(more[i]), sifting.capacity);
}

}  // namespace kentron::group
