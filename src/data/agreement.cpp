#include "data/agreement.hpp"

#include <cstdint>

#include "data/highest.hpp"

namespace kentron::data {
namespace {

constexpr std::size_t kMostClasses = 100;

std::uint64_t pairs_among(std::uint64_t rows) { return rows * (rows - 1) / 2; }

double pairs_within(const std::vector<std::size_t>& sizes) {
  std::uint64_t pairs = 0;
  for (const std::size_t size : sizes) pairs += pairs_among(size);
  return static_cast<double>(pairs);
}

}  // namespace

Agreement measure_agreement(const ModelColumn& classes, const CountClasses::Answer& cells,
                            std::size_t clusters) {
  std::vector<std::size_t> class_sizes(classes.categories.size());
  std::vector<std::size_t> cluster_sizes(clusters);
  std::size_t rows = 0;
  std::uint64_t pairs_in_cells = 0;
  for (const auto& [cell, count] : cells) {
    rows += count;
    class_sizes[cell.first] += count;
    cluster_sizes[cell.second] += count;
    pairs_in_cells += pairs_among(count);
  }

  const double in_classes = pairs_within(class_sizes);
  const double in_clusters = pairs_within(cluster_sizes);
  const double by_chance = rows < 2 ? 0 : in_classes * (in_clusters / pairs_among(rows));
  const double at_best = (in_classes + in_clusters) / 2;
  Agreement agreement{classes.name};
  agreement.adjusted_rand =
      at_best == by_chance ? 1 : (pairs_in_cells - by_chance) / (at_best - by_chance);

  const auto size_of_class = [&](std::size_t i) { return class_sizes[i]; };
  for (const std::size_t i : highest_in_order(class_sizes.size(), kMostClasses, size_of_class)) {
    agreement.classes.push_back(classes.categories[i]);
    std::vector<std::size_t>& counts = agreement.counts.emplace_back(clusters);
    for (std::size_t cluster = 0; cluster < clusters; ++cluster) {
      const auto cell = cells.find({i, cluster});
      if (cell != cells.end()) counts[cluster] = cell->second;
    }
  }
  return agreement;
}

}  // namespace kentron::data
