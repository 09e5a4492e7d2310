#include "uses/scatter.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "data/highest.hpp"
#include "data/model.hpp"
#include "data/sums.hpp"
#include "shard/projection.hpp"
#include "space/features.hpp"

namespace kentron::uses {
namespace {

/// Of one column. Rows in any others lie at the origin of its one-hot coordinates.
constexpr std::size_t kMostCategories = 30;

/// One coordinate of the sample, as the distance sees it.
struct Coordinate {
  Scatter::Loading source;
  std::vector<double> values;
};

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_categories(std::vector<Coordinate>& coordinates, std::size_t column,
                    const std::vector<double>& cells) {
  std::map<double, std::size_t> counts;
  for (const double cell : cells) {
    if (std::isfinite(cell)) ++counts[cell];
  }
  const std::vector<std::pair<double, std::size_t>> seen(counts.begin(), counts.end());
  const auto count_of = [&](std::size_t i) { return seen[i].second; };
  for (const std::size_t i : data::highest(seen.size(), kMostCategories, count_of)) {
    Coordinate& one_hot = coordinates.emplace_back();
    one_hot.source = {column, static_cast<std::size_t>(seen[i].first)};
    for (const double cell : cells) one_hot.values.push_back(cell == seen[i].first ? 1 : 0);
  }
}

std::vector<Coordinate> coordinates_of(const TableModel& model, const data::Conformed& sample) {
  std::vector<Coordinate> coordinates;
  const std::vector<std::size_t> used = model.used();
  for (std::size_t j = 0; j < used.size(); ++j) {
    const ModelColumn& column = model.columns[used[j]];
    std::vector<double> cells(sample.rows.view.rows);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const double cell = data::value_at(sample.rows.view, i, sample.positions[j]);
      cells[i] = std::isnan(cell) ? column.fill : cell;
    }
    if (column.role() == Role::categorical) {
      add_categories(coordinates, used[j], cells);
      continue;
    }
    for (double& cell : cells) cell = scaled(column.feature, cell);
    coordinates.push_back({{used[j]}, std::move(cells)});
  }
  return coordinates;
}

/// The rows less their mean, where gaps lie too, at a scale that keeps their squares in range.
Matrix centered(const std::vector<Coordinate>& coordinates, std::size_t rows, Metric metric) {
  double largest = 0;
  for (const Coordinate& coordinate : coordinates) {
    for (const double value : coordinate.values) largest = std::fmax(largest, std::abs(value));
  }
  const double shrink = data::shrinking_factor(largest);
  Matrix points(rows, coordinates.size());
  std::vector<double> sums(points.columns);
  std::vector<double> counts(points.columns);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::span<double> row = points.row(i);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = coordinates[j].values[i] * shrink;
    const double length = metric == Metric::cosine ? std::sqrt(dot(row, row)) : 1;
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (std::isnan(row[j] /= length)) continue;
      sums[j] += row[j];
      ++counts[j];
    }
  }
  largest = 0;
  for (std::size_t at = 0; at < points.values.size(); ++at) {
    double& value = points.values[at];
    const std::size_t j = at % points.columns;
    value = std::isnan(value) ? 0 : value - sums[j] / counts[j];
    largest = std::max(largest, std::abs(value));
  }
  const double stretch = data::shrinking_factor(largest);
  for (double& value : points.values) value *= stretch;
  return points;
}

/// Also turns the axis so that its strongest loading rises.
std::vector<Scatter::Loading> loadings_of(std::span<double> axis,
                                          const std::vector<Coordinate>& coordinates) {
  const auto strength = [&](std::size_t j) { return std::abs(axis[j]); };
  const std::vector<std::size_t> order = data::highest(axis.size(), 8, strength);
  if (axis[order[0]] < 0) std::ranges::transform(axis, axis.begin(), std::negate());
  std::vector<Scatter::Loading> loadings;
  for (const std::size_t j : order) {
    if (loadings.size() == 2 || strength(j) <= strength(order[0]) / 2) break;
    const Scatter::Loading& source = coordinates[j].source;
    if (!loadings.empty() && loadings[0].column == source.column) continue;
    loadings.push_back({source.column, source.category, axis[j] > 0});
  }
  return loadings;
}

}  // namespace

Scatter scatter_of(Context& context, const TableModel& model, const data::Conformed& sample,
                   const Labels& groups) {
  const std::vector<Coordinate> coordinates = coordinates_of(model, sample);
  Scatter scatter;
  if (coordinates.empty()) return scatter;
  const Matrix points = centered(coordinates, groups.size(), model.metric);

  constexpr int kRounds = 30;
  const simd::Frame frame{std::vector<float>(points.columns)};
  const std::size_t count = std::min(scatter.axes.size(), points.columns);
  Matrix axes = widened(principal_axes(context, points.view(), frame, count, kRounds).view());
  for (const std::int32_t group : groups) scatter.points.push_back({.group = group});
  const double total = dot(points.values, points.values);
  for (std::size_t a = 0; a < count && total > 0; ++a) {
    Scatter::Axis& axis = scatter.axes[a];
    axis.loadings = loadings_of(axes.row(a), coordinates);
    for (std::size_t i = 0; i < points.rows; ++i) {
      const double place = scatter.points[i].place[a] = dot(points.row(i), axes.row(a));
      axis.variance += place * place / total;
    }
  }
  return scatter;
}

}  // namespace kentron::uses
