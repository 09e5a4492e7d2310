#include "io/arrow_source.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "data/arrow_table.hpp"
#include "data/rows.hpp"
#include "io/text.hpp"

namespace kentron::io {

/// As in a CSV file, the ways to encode one text are one value. It is spelled as the model has it,
/// or else as it first is.
static void merge_spellings(Table& table, std::size_t j, std::span<const std::string> categories) {
  std::unordered_map<std::string, const std::string*> known;
  for (const std::string& category : categories) known.emplace(spelling_key(category), &category);
  std::unordered_map<std::string, std::size_t> by_key;
  std::vector<std::string> merged;
  std::vector<std::size_t> new_indices;
  for (std::string& value : table.columns[j].values) {
    const auto [entry, is_new] = by_key.try_emplace(spelling_key(value), merged.size());
    new_indices.push_back(entry->second);
    if (!is_new) continue;
    if (const auto same = known.find(entry->first); same != known.end()) value = *same->second;
    // A cell of only invisible characters looks blank, and is.
    merged.push_back(entry->first.empty() ? "" : std::move(value));
  }
  double* const cells = data::Rows::of(table).writable;
  for (std::size_t i = 0; merged.size() < new_indices.size() && i < table.cells.rows; ++i) {
    double& cell = cells[i * table.cells.columns + j];
    if (!std::isnan(cell)) cell = static_cast<double>(new_indices[static_cast<std::size_t>(cell)]);
  }
  table.columns[j].values = std::move(merged);
}

Table ArrowSource::read(std::span<const Wanted> wanted, const NaValues& na) {
  using As = Wanted::As;
  std::vector<data::Need> needs;
  for (const Wanted& column : wanted) {
    needs.push_back(column.as == As::unused  ? data::Need::gaps
                    : column.as == As::guess ? data::Need::role
                    : column.as == As::text  ? data::Need::categories
                                             : data::Need::values);
  }
  Table table = data::arrow_table(*batches_, needs, na, run_);
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    if (!table.columns[j].values.empty()) merge_spellings(table, j, wanted[j].categories);
  }
  return table;
}

std::string ArrowSource::place_of(std::size_t row, std::size_t column) const {
  return fmt::format("row {}, column '{:.40}'", row + 1, header().names[column]);
}

void ArrowSource::write(Output& output, const RowResults& /*results*/) const {
  throw OptionError(fmt::format("a data frame cannot be written to {}", output.path()));
}

}  // namespace kentron::io
