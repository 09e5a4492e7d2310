#include "data/paged_table.hpp"

#include <utility>

#include "data/rows.hpp"

namespace kentron::data {

PagedTable PagedTable::of(const Table& table) {
  PagedTable paged{table, {Rows::of(table).view, table.owner}};
  paged.head.cells = {};
  paged.head.owner = nullptr;
  return paged;
}

Table PagedTable::whole(const Memory& memory) const {
  Window all = cells.whole(memory);
  Table table = head;
  table.cells = all.rows;
  table.owner = std::move(all.hold);
  return table;
}

PagedFit fit_paged(const PagedTable& table, const TableOptions& options, const RunOptions& run) {
  TableFit found = fit(table.whole(Memory(run.memory)), options, run);
  Paged labels(std::exchange(found.labels, {}));
  return {std::move(found), std::move(labels)};
}

PagedPrediction predict_paged(const TableModel& model, const PagedTable& table, bool distances,
                              const RunOptions& run) {
  const Table all = table.whole(Memory(run.memory));
  TablePrediction found = distances ? assess(model, all, run) : predict(model, all, run);
  return {Paged(std::move(found.labels)), Paged(std::move(found.distances)), found.notes};
}

}  // namespace kentron::data
