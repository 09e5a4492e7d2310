#include "weka/starts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "weka/cells.hpp"

namespace kentron::weka {
namespace {

/// No cell is infinite, so that can stand for a gap, which would not compare.
std::vector<double> key_of(std::span<const double> cells) {
  std::vector<double> key(cells.size());
  std::ranges::replace_copy_if(
      cells, key.begin(), [](double cell) { return std::isnan(cell); }, HUGE_VAL);
  return key;
}

bool are_duplicates(std::span<const double> left, std::span<const double> right) {
  return std::ranges::equal(
      left, right, [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

/// A row, with a chance in proportion to its distance. None if all are at distance 0.
std::optional<std::size_t> draw(const std::vector<double>& distances, JavaRandom& random) {
  const double total = std::accumulate(distances.begin(), distances.end(), 0.0);
  if (total == 0) return std::nullopt;
  const double drawn = random.fraction();
  double share = 0;
  for (std::size_t i = 0; i + 1 < distances.size(); ++i) {
    share += distances[i] / total;
    if (drawn < share) return i;
  }
  return distances.size() - 1;
}

}  // namespace

bool Starts::has(std::span<const double> cells) const { return keys_.contains(key_of(cells)); }

void Starts::add(std::span<const double> cells, std::optional<std::size_t> row) {
  centers_.append(cells);
  rows_.push_back(row);
  keys_.insert(key_of(cells));
}

void add_random_rows(Starts& starts, const MatrixView& cells, std::vector<std::size_t> order,
                     std::size_t k, JavaRandom random) {
  for (; starts.size() < k && !order.empty(); order.pop_back()) {
    std::size_t& row = order[random.below(order.size())];
    if (!starts.has(row_of(cells, row))) starts.add(row_of(cells, row), row);
    row = order.back();
  }
}

Starts plus_plus_starts(const MatrixView& cells, Engine& engine, std::size_t k, JavaRandom random) {
  Starts starts(cells.columns);
  std::vector<double> nearest(cells.rows, HUGE_VAL);
  for (std::optional row = random.below(cells.rows); row; row = draw(nearest, random)) {
    const auto drawn = row_of(cells, *row);
    // A row with a gap is some way from itself, so it can come up again. Weka lets that pass only
    // in the draw that takes as many starts as there are rows.
    if (starts.has(drawn) && starts.size() + 1 < cells.rows) {
      for (std::size_t i = 0; i < cells.rows; ++i) {
        if (are_duplicates(row_of(cells, i), drawn)) nearest[i] = 0;
      }
      continue;
    }
    starts.add(drawn, row);
    if (starts.size() == std::min(k, cells.rows)) break;
    const std::vector<double> scores = engine.scores_from(drawn);
    const bool has_root = engine.distance().metric == Metric::euclidean;
    for (std::size_t i = 0; i < cells.rows; ++i) {
      nearest[i] = std::min(nearest[i], has_root ? std::sqrt(scores[i]) : scores[i]);
    }
  }
  return starts;
}

Starts farthest_starts(Context& context, const Table& table, std::size_t k) {
  Distance distance = Distance::over(context, table, {});
  for (Feature& feature : distance.features) {
    if (feature.kind == Feature::Kind::number && feature.scale < 1e-6) feature.scale = 0;
  }
  const MatrixView& cells = table.cells;
  Engine engine(context, cells, {}, distance, 1);
  Starts starts(cells.columns);
  std::vector<double> nearest(cells.rows, HUGE_VAL);
  for (std::size_t row = JavaRandom(1).below(cells.rows);;) {
    starts.add(row_of(cells, row), row);
    if (starts.size() == std::min(k, cells.rows)) return starts;
    nearest[row] = -1;
    // The root and the division keep the order, but their rounding makes ties.
    const std::vector<double> scores = engine.scores_from(row_of(cells, row));
    for (std::size_t i = 0; i < cells.rows; ++i) {
      nearest[i] = std::min(nearest[i], std::sqrt(scores[i] / cells.columns));
    }
    row = std::ranges::max_element(nearest) - nearest.begin();
  }
}

}  // namespace kentron::weka
