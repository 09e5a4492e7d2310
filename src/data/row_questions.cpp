#include "data/row_questions.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "data/rows.hpp"
#include "data/table_part.hpp"

namespace kentron::data {

ReadRow::Answer ReadRow::answer(const TablePart& part) const {
  const std::size_t place = part.cells.place_of(index);
  if (place == part.cells.size()) return {};
  return widened(part.cells.copy(part.context, {&place, 1}).view()).values;
}

RequireFinite::Answer RequireFinite::answer(const TablePart& part) const {
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (std::isinf(value_at(run.rows, i, column)))
        throw CellError(part.head, run.index + i, column, "infinity cannot be clustered");
    }
  });
  return {};
}

CountBlankRows::Answer CountBlankRows::answer(const TablePart& part) const {
  std::size_t count = 0;
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const auto is_gap = [&](std::size_t j) { return std::isnan(value_at(run.rows, i, j)); };
      if (std::ranges::all_of(columns, is_gap)) ++count;
    }
  });
  return count;
}

CountClasses::Answer CountClasses::answer(const TablePart& part) const {
  std::unordered_map<std::uint64_t, std::size_t> cells;
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const double known = value_at(run.rows, i, column);
      if (std::isnan(known) || run.labels[i] < 0) continue;
      ++cells[static_cast<std::uint64_t>(known) << 32 | run.labels[i]];
    }
  });
  Answer counts;
  for (const auto& [cell, rows] : cells) counts[{cell >> 32, cell & 0xFFFFFFFF}] = rows;
  return counts;
}

SumErrors::Answer SumErrors::answer(const TablePart& part) const {
  Sums sums(model.centers.rows, rows);
  const Memory& memory = part.context.memory();
  const std::size_t scratch = part.encoded.shape().row_bytes() + 2 * sizeof(double);
  LabelledRows{part.encoded, part.weights}.for_each_window(
      memory, memory.unless_room(scratch, part.encoded.size()), [&](const RowRun& run) {
        const Assessment found = assess(model, run.rows, {}, part.context.options());
        for (std::size_t i = 0; i < run.size(); ++i) {
          const double distance = found.distances[i];
          const double cost = distance * (model.metric == Metric::euclidean ? distance : 1);
          sums.add(found.labels[i], cost * run.weight(i) * shrink);
        }
      });
  return sums;
}

}  // namespace kentron::data
