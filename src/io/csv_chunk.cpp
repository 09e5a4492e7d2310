#include "io/csv_chunk.hpp"

#include <algorithm>
#include <cmath>

#include "io/csv_number.hpp"
#include "io/csv_short.hpp"

namespace kentron::io {

void ChunkCells::write_meanings(double* out, std::size_t width) const {
  // So few rows stay in the cache while each column passes.
  constexpr std::size_t kBlock = 32;
  for (std::size_t first = 0; first < rows; first += kBlock) {
    const std::size_t last = std::min(first + kBlock, rows);
    for (const auto& some : words) {
      double* const column = out + some->column();
      for (std::size_t i = first; i < last; ++i) {
        double& cell = column[i * width];
        if (std::isnan(cell)) cell = some->meaning_of(cell);
      }
    }
  }
}

ChunkCells read_chunk(const CsvText& csv, const Passage& chunk, std::span<const CellPlan> plans,
                      const data::Gaps& gaps, char decimal, double* out) {
  using As = Wanted::As;
  const std::size_t width = csv.header().names.size();
  const char* const end = chunk.text.end();
  ChunkCells found;
  found.words.resize(width);

  const auto read_slowly = [&](const Cell& cell, const CellPlan& plan) {
    if (const auto amount = plan.as == As::text ? std::nullopt : parse_amount(cell.text, decimal)) {
      if (!amount->unit.empty()) found.with_units.insert(plan.column);
      return amount->value;
    }
    std::unique_ptr<ChunkWords>& words = found.words[plan.column];
    if (!words) words = std::make_unique<ChunkWords>(plan.column, plan.limit, end);
    return words->add_new(cell, gaps);
  };
  csv.for_each_row(chunk, [&](const Record& record) {
    double* const row = out + found.rows++ * width;
    found.most_cells = std::max(found.most_cells, record.cells.size());
    for (const CellPlan& plan : plans) {
      const Cell& cell = record.cells[plan.cell];
      double& value = row[plan.column];
      if (plan.as == As::unused) {
        value = gaps.among_numbers(cell.text) ? data::kGap : 0;
      } else if (plan.as == As::text || !parse_short(cell.text, end, decimal, value)) {
        ChunkWords* const words = found.words[plan.column].get();
        if (words == nullptr || !words->add_known(cell, value)) value = read_slowly(cell, plan);
      }
    }
  });
  std::erase(found.words, nullptr);
  found.words.shrink_to_fit();
  for (const auto& words : found.words) words->finish();
  return found;
}

}  // namespace kentron::io
