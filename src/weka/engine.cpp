#include "weka/engine.hpp"

#include "weka/cells.hpp"

namespace kentron::weka {

Engine::Engine(Context& context, const MatrixView& cells, std::span<const double> weights,
               const Distance& distance, std::size_t most_centers)
    : distance_(distance) {
  const bool is_whole = distance.columns.size() == cells.columns;
  if (!is_whole) narrowed_ = copy_columns(cells, distance.columns);
  ready_ = open_shard(context,
                      {.rows = is_whole ? cells : narrowed_.view(),
                       .weights = weights,
                       .metric = distance.metric,
                       .features = distance.features,
                       .clusters = most_centers,
                       .resident = true},
                      Device::cpu);
}

void Engine::place(const MatrixView& centers) {
  ready_.shard->place(copy_columns(centers, distance_.columns).view());
}

std::vector<double> Engine::scores_from(std::span<const double> center) {
  place({center.data(), 1, center.size()});
  ready_.shard->label();
  return ready_.shard->costs();
}

}  // namespace kentron::weka
