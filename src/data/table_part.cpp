#include "data/table_part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace kentron::data {

TablePart::TablePart(Context& threads, PagedTable table, std::span<const double> more_weights)
    : context(threads),
      head(std::move(table.head)),
      cells(table.cells.held(threads.memory())),
      weights(more_weights),
      encoded(cells) {
  if (!more_weights.empty() && more_weights.size() != cells.size()) {
    throw DataError(
        fmt::format("there are {} weights for {} rows", more_weights.size(), cells.size()));
  }
  if (head.weights.empty()) return;
  std::vector<double> own = std::exchange(head.weights, {});
  std::ranges::transform(more_weights, own, own.begin(), std::multiplies());
  weights = Paged(std::move(own));
}

}  // namespace kentron::data
