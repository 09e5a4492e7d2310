#include "fit/few_rows.hpp"

#include <algorithm>

#include "base/distance.hpp"
#include "fit/used_columns.hpp"
#include "shard/host_survey.hpp"
#include "simd/distances.hpp"
#include "simd/exact.hpp"

namespace kentron {
namespace {

/// The costs of a few rows at all centers.
struct Estimates {
  Matrix costs;
  /// For each row, what its costs were subtracted from, which bounds their errors.
  std::vector<double> scales;
};

Estimates dense_estimates(const MatrixView& centers, const MatrixView& rows) {
  Estimates found{Matrix(rows.rows, centers.rows), std::vector<double>(rows.rows)};
  const Matrix wide = widened(rows);
  const Labels only(centers.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    // The reference distance is the same either way round.
    simd::own_distances(centers, wide.row(i).data(), only.data(), found.costs.row(i).data());
  }
  return found;
}

Estimates sparse_estimates(Context& context, const MatrixView& centers, const MatrixView& rows) {
  constexpr std::size_t kGroup = simd::kSparseGroup;
  const std::size_t cells = stored_values(rows).columns;
  const UsedColumns used(rows);
  Estimates found{Matrix(rows.rows, centers.rows), std::vector<double>(rows.rows)};
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const MatrixView row = stored_values(rows.slice(i, 1));
    found.scales[i] = with_values(row, [&](const auto* x) {
      return InOrder()(row.columns, [=](std::size_t j) { return double{x[j]} * x[j]; });
    });
  }
  std::vector<double> lengths(centers.rows);
  const std::size_t work = 4 * kGroup * (centers.columns + cells);
  context.parallel(divide_up(centers.rows, kGroup), work, [&](const Share& share) {
    const Buffer<double> products(rows.rows * kGroup);
    for (std::size_t j = share.first * kGroup; j < share.end() * kGroup; j += kGroup) {
      const std::size_t count = std::min(kGroup, centers.rows - j);
      simd::sparse_products(used.rows(), used.columns(), centers.slice(j, count), &lengths[j],
                            products.data());
      for (std::size_t i = 0; i < rows.rows; ++i) {
        for (std::size_t c = 0; c < count; ++c) {
          found.costs.row(i)[j + c] =
              found.scales[i] + lengths[j + c] - 2 * products[i * kGroup + c];
        }
      }
    }
  });
  const double longest = *std::ranges::max_element(lengths);
  for (double& scale : found.scales) scale += longest;
  return found;
}

bool are_few(const ModelView& model, const MatrixView& rows) {
  const MatrixView& centers = model.centers;
  if (model.metric == Metric::manhattan || !model.features.empty()) return false;
  if (centers.rows == 0 || centers.sparse() || centers.columns != rows.columns) return false;
  if (!rows.sparse()) return rows.rows <= 8;
  return stored_values(rows).columns <= 16 * rows.columns && rows.rows * centers.rows <= 1 << 24;
}

/// Nothing, unless the estimates prove every label, and have kept the digits of the error.
std::optional<Labelling> settle(const Estimates& found, std::size_t columns,
                                std::span<const double> weights, bool with_error) {
  // An estimate and a reference cost each come from sums of at most `columns` terms, none of them
  // beyond twice the scale. This is more than the errors of two of each.
  const double rounding = 0x1p-49 * static_cast<double>(columns + 16);
  Labelling result{Labels(found.costs.rows)};
  ExactTotal error;
  double scales = 0;
  for (std::size_t i = 0; i < found.costs.rows; ++i) {
    const std::span costs = found.costs.row(i);
    const auto least = std::ranges::min_element(costs);
    const double limit = *least + rounding * found.scales[i] + 1e-270;
    const auto ruled_out = [&](double cost) { return cost > limit && cost < 1e270; };
    if (!(limit < 1e270) || std::ranges::count_if(costs, ruled_out) + 1 < std::ssize(costs))
      return {};
    result.labels[i] = static_cast<std::int32_t>(least - costs.begin());
    const double weight = weights.empty() ? 1 : weights[i];
    error.add(weight * std::max(*least, 0.0));
    scales += weight * found.scales[i];
  }
  result.error = error.value();
  if (with_error && result.error < simd::kCancelled * scales) return {};
  return result;
}

}  // namespace

std::optional<Labelling> label_few_rows(Context& context, const ModelView& model,
                                        const MatrixView& given, std::span<const double> weights,
                                        bool with_error) {
  if (!are_few(model, given)) return {};
  const Estimates found = as_measured(context, model.metric, given, [&](const MatrixView& rows) {
    return rows.sparse() ? sparse_estimates(context, model.centers, rows)
                         : dense_estimates(model.centers, rows);
  });
  return settle(found, given.columns, weights, with_error);
}

}  // namespace kentron
