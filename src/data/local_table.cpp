#include "data/local_table.hpp"

#include <algorithm>

#include "fit/api.hpp"

namespace kentron::data {

std::any LocalTable::answer(const Question& question) {
  return std::visit([&](const auto& asked) { return std::any(asked.answer(part)); }, question);
}

void LocalTable::order(const Order& order) {
  std::visit([&](const auto& given) { given.carry_out(part); }, order);
}

std::vector<double> LocalTable::medians(std::size_t clusters,
                                        std::span<const ClusterColumn> wanted) {
  LabelledRows rows = part.labelled_cells();
  if (clusters == 0) rows.labels = {};
  return Medians(std::max<std::size_t>(clusters, 1), part.cells.columns())
      .of(part.context, rows, wanted);
}

Fit LocalTable::fit(const FitOptions& options) {
  Context& context = part.context;
  ReadyShard ready = open_shard(context, input_to_fit(part.encoded, part.weights, options),
                                context.options().device);
  Fit found = fit_on(context, *ready.shard, *ready.space, options);
  part.labels = ready.take_labels();
  return found;
}

}  // namespace kentron::data
