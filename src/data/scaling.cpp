#include "data/scaling.hpp"

#include <fmt/format.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace kentron::data {
namespace {

struct Extent {
  Extent& operator+=(const Extent& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    is_flag &= other.is_flag;
    return *this;
  }

  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  bool is_flag = true;
};

/// For each column, the sum of term(column, value, weight) over the rows that have weight.
/// The tree of additions is fixed by the number of rows alone.
template <class Total, class Term>
std::vector<Total> sum_columns(const MatrixView& rows, std::span<const double> weights, Term term) {
  using Totals = std::vector<Total>;
  constexpr std::size_t kRowsPerLeaf = 2048;
  return tbb::parallel_deterministic_reduce(
      tbb::blocked_range<std::size_t>(0, rows.rows, kRowsPerLeaf), Totals(rows.columns),
      [&](const auto& range, Totals totals) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
          const double weight = weights.empty() ? 1 : weights[i];
          if (weight == 0) continue;
          for (std::size_t j = 0; j < rows.columns; ++j) {
            totals[j] += term(j, value_at(rows, i, j), weight);
          }
        }
        return totals;
      },
      [](Totals left, const Totals& right) {
        for (std::size_t j = 0; j < left.size(); ++j) left[j] += right[j];
        return left;
      });
}

/// Multiplying by this is exact, and brings `largest` near 1, where squares are safe.
double shrinking_factor(double largest) {
  return largest > 0 ? std::ldexp(1.0, std::clamp(-std::ilogb(largest), -1000, 1000)) : 1;
}

struct Statistics {
  Extent extent;
  double mean = 0;
  double deviation = 0;
};

std::vector<Statistics> measure(const MatrixView& rows, std::span<const double> weights) {
  const auto extents = sum_columns<Extent>(rows, weights, [](std::size_t, double value, double) {
    return Extent{value, value, value == 0 || value == 1};
  });
  std::vector<double> shrink(rows.columns);
  for (std::size_t j = 0; j < rows.columns; ++j) {
    shrink[j] = shrinking_factor(std::max(-extents[j].least, extents[j].most));
  }
  const double lighten =
      weights.empty() ? 1 : shrinking_factor(*std::max_element(weights.begin(), weights.end()));
  double total = weights.empty() ? static_cast<double>(rows.rows) : 0;
  for (const double weight : weights) total += weight * lighten;

  auto means = sum_columns<double>(rows, weights, [&](std::size_t j, double value, double weight) {
    return weight * lighten * (value * shrink[j]);
  });
  for (double& mean : means) mean /= total;
  const auto squares =
      sum_columns<double>(rows, weights, [&](std::size_t j, double value, double weight) {
        const double difference = value * shrink[j] - means[j];
        return weight * lighten * difference * difference;
      });

  std::vector<Statistics> statistics(rows.columns);
  for (std::size_t j = 0; j < rows.columns; ++j) {
    statistics[j] = {extents[j], means[j] / shrink[j], std::sqrt(squares[j] / total) / shrink[j]};
  }
  return statistics;
}

void set_scaling(Column& column, const Statistics& statistics, Scaling scaling) {
  const Extent& extent = statistics.extent;
  const double range = extent.most - extent.least;
  column.mean = range == 0 ? extent.least : statistics.mean;
  if (scaling == Scaling::none || extent.is_flag) return;
  if (!std::isfinite(range) || !std::isfinite(statistics.mean)) {
    throw DataError(fmt::format(
        "column '{}' cannot be scaled: it holds NaN or infinity, or spans more than float64 does",
        column.name));
  }
  column.offset = scaling == Scaling::standard ? *column.mean : extent.least;
  const double spread = scaling == Scaling::standard ? statistics.deviation : range;
  column.scale = range > 0 && spread > 0 ? spread : 1;
}

}  // namespace

void measure_scaling(Schema& schema, const MatrixView& rows, std::span<const double> weights) {
  const std::vector<Statistics> statistics = measure(rows, weights);
  const std::vector<std::size_t> used = schema.used();
  for (std::size_t j = 0; j < used.size(); ++j) {
    set_scaling(schema.columns[used[j]], statistics[j], schema.scaling);
  }
}

Rows to_scaled_units(const Schema& schema, Rows rows) {
  if (schema.scaling == Scaling::none) return rows;
  const MatrixView& view = rows.view;
  Rows scaled = rows.writable != nullptr ? rows : Rows::allocate(view.rows, view.columns);
  const std::vector<std::size_t> used = schema.used();
  tbb::parallel_for(std::size_t{0}, view.rows, [&](std::size_t i) {
    for (std::size_t j = 0; j < view.columns; ++j) {
      const Column& column = schema.columns[used[j]];
      scaled.writable[i * view.columns + j] = (value_at(view, i, j) - column.offset) / column.scale;
    }
  });
  return scaled;
}

Matrix to_own_units(const Schema& schema, Matrix centers) {
  const std::vector<std::size_t> used = schema.used();
  for (std::size_t i = 0; i < centers.rows; ++i) {
    for (std::size_t j = 0; j < centers.columns; ++j) {
      const Column& column = schema.columns[used[j]];
      centers.row(i)[j] = centers.row(i)[j] * column.scale + column.offset;
    }
  }
  return centers;
}

}  // namespace kentron::data
