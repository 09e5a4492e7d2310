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

Table PagedTable::excerpt(Context& context, std::span<const std::size_t> places) const {
  const auto rows = std::make_shared<OwnedRows>(cells.copy(context, places));
  return {head.columns, rows->view(), rows, head.named};
}

void PagedTable::for_each_window(const Memory& memory, std::size_t further,
                                 const std::function<void(const Table&, std::size_t)>& work) const {
  Table table{.columns = head.columns,
              .cells = {},
              .named = head.named,
              .vectors = head.vectors,
              .expendable = head.expendable};
  cells.for_each_window(memory, further, [&](const Window& window) {
    table.cells = window.rows;
    try {
      work(table, window.first);
    } catch (const RowError& error) {
      throw RowError(window.index + error.row, error.fault);
    } catch (const CellError& error) {
      throw CellError(table, window.index + error.row, error.column, error.fault);
    }
  });
}

}  // namespace kentron::data
