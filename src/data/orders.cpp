#include "data/orders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "data/encoding.hpp"
#include "data/recoding.hpp"
#include "data/table_part.hpp"

namespace kentron::data {
namespace {

/// Room for float64 rows of this width: the cells themselves if `reuses` and they will do.
PagedRows room_for(const TablePart& part, std::size_t width, bool reuses) {
  const bool fit = part.cells.shape().type == ElementType::float64 && part.cells.columns() == width;
  if (reuses && fit && part.head.expendable) return part.cells;
  return part.cells.alike(part.context.memory(), ElementType::float64, width);
}

/// Calls `work(cells, values of out)` for each window.
template <class Work>
void map_cells(const TablePart& part, const PagedRows& out, const Work& work) {
  part.cells.for_each_window(part.context.memory(), out.paged_bytes(), [&](const Window& window) {
    work(window.rows, out.window(window.first, window.rows.rows).values());
  });
}

}  // namespace

void Recode::carry_out(TablePart& part) const {
  const Gaps gaps(na);
  std::vector<Recoding> recodings;
  for (const auto& [j, target, weighs] : steps) {
    const Column& column = part.head.columns[j];
    recodings.push_back(target ? Recoding(column, j, *target, gaps) : Recoding(column, j, gaps));
  }
  PagedTable{part.head, part.cells}.for_each_window(
      part.context.memory(), 0, [&](const Table& window, std::size_t) {
        // The earliest row is the one fault that every cut into windows finds first.
        std::optional<CellError> earliest;
        for (std::size_t i = 0; i < steps.size(); ++i) {
          if (!steps[i].target || steps[i].target->role() == Role::categorical) continue;
          try {
            require_numbers(window, recodings[i], !steps[i].weighs);
          } catch (const CellError& error) {
            if (!earliest || error.row < earliest->row) earliest = error;
          }
        }
        if (earliest) throw CellError(*earliest);
      });
  for (const Step& step : steps) {
    Column& column = part.head.columns[step.position];
    column = {column.name};
  }
  if (std::ranges::all_of(recodings, &Recoding::changes_nothing)) return;
  const PagedRows recoded = room_for(part, part.cells.columns(), true);
  const bool in_place = part.head.expendable && part.cells.shape().type == ElementType::float64;
  map_cells(part, recoded, [&](const MatrixView& cells, double* out) {
    recode_into(part.context, in_place ? MatrixView(out, cells.rows, cells.columns) : cells,
                recodings, out);
  });
  part.encoded = part.cells = recoded;
  part.head.expendable = true;
}

void TakeWeights::carry_out(TablePart& part) const {
  const Memory& memory = part.context.memory();
  const auto product = Paged<double>::allocate(memory, part.cells.size());
  part.labelled_cells().for_each_window(memory, product.paged_bytes(), [&](const RowRun& run) {
    const Pinned<double> out = product.pin(run.first, run.size());
    for (std::size_t i = 0; i < run.size(); ++i) {
      const double weight = value_at(run.rows, i, column);
      out[i] = run.weight(i) * weight;
      if (std::isfinite(weight) && weight >= 0) continue;
      throw CellError(part.head, run.index + i, column,
                      fmt::format("a weight must be 0 or more, not {}",
                                  std::isnan(weight) ? "missing" : text_of(weight)));
    }
  });
  part.weights = product;
}

void Encode::carry_out(TablePart& part) const {
  const TableModel model{.columns = columns, .plain = plain};
  const Encoder encoder(model, model.used(), has_gaps);
  if (!encoder.changes(part.cells.columns())) return;
  part.encoded = room_for(part, encoder.width(), !keeps_cells);
  map_cells(part, part.encoded,
            [&](const MatrixView& cells, double* out) { encoder.run(part.context, cells, out); });
  // Questions on weights and labels still go by the rows.
  if (!keeps_cells) part.cells = part.encoded;
}

}  // namespace kentron::data
