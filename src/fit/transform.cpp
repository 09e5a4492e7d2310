#include "kentron/transform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>

#include "fit/shards.hpp"
#include "shard/host_rows.hpp"
#include "shard/host_survey.hpp"
#include "shard/packed_rows.hpp"
#include "shard/scanner.hpp"
#include "simd/distances.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace {

ReadyShard open_for(Context& context, const ModelView& model, const MatrixView& rows,
                    std::span<const double> weights, Device device) {
  return open_shard(context,
                    {.rows = rows,
                     .weights = weights,
                     .metric = model.metric,
                     .features = model.features,
                     .clusters = model.centers.rows,
                     .revisited = false},
                    device);
}

/// Calls `work` with rows that have been checked, as the metric sees them.
template <class Work>
auto as_measured(Context& context, Metric metric, const MatrixView& rows, const Work& work) {
  return metric == Metric::cosine ? work(unit_rows(context, rows, 0).view()) : work(rows);
}

void scan_all(Context& context, const Space& space, const MatrixView& centers,
              const MatrixView& rows, const simd::DistanceTable& table) {
  constexpr std::size_t kBlockRows = 128;
  const std::vector<std::uint32_t> list = all_rows(kBlockRows);
  // Sparse centers are long, so for a few rows their copies had best stay in the cache.
  const bool few = stored_values(rows).columns < rows.columns;
  const std::size_t together = few ? simd::kScanGroup : simd::kScanTile;
  for (std::size_t j = 0; j < centers.rows; j += together) {
    const Matrix some = widened(centers.slice(j, std::min(together, centers.rows - j)));
    Scanner scanner(space, some.rows);
    const auto load = [&](const Share& share) {
      for (std::size_t group = share.first; group < share.end(); ++group) scanner.load(some, group);
    };
    context.parallel(divide_up(some.rows, simd::kScanGroup), 256 * scanner.lines(), load);
    context.parallel(rows.rows, some.rows * scanner.pair_cost(), [&](const Share& share) {
      const Buffer<double> costs(kBlockRows * simd::kScanTile);
      for (std::size_t first = share.first; first < share.end(); first += kBlockRows) {
        const std::size_t count = std::min(kBlockRows, share.end() - first);
        scanner.run({rows.slice(first, count), std::span(list).first(count), nullptr, costs.data(),
                     simd::kScanTile});
        simd::write_distances({costs.data(), count, some.rows}, simd::kScanTile,
                              table.from(first, j));
      }
    });
  }
}

void multiply_all(Context& context, const MatrixView& centers, const MatrixView& rows,
                  const simd::DistanceTable& table) {
  constexpr std::size_t kUnit = simd::Panels::kCenters;
  constexpr std::size_t kShareRows = 96;
  const Bulk bulk(spread_sample(context, centers, 16).view());
  // For a few rows, fresh memory for all panels would take longer than the products.
  const std::size_t together = rows.rows < kUnit ? kUnit : centers.rows;
  const Buffer<double> values(simd::Panels::size(together, rows.columns));
  std::atomic<bool> near = true;
  for (std::size_t j = 0; j < centers.rows; j += together) {
    const std::size_t count = std::min(together, centers.rows - j);
    const simd::Panels panels{centers.slice(j, count), bulk.middle.data(), values.data()};
    context.parallel(divide_up(count, kUnit), 16 * kUnit * rows.columns, [&](const Share& share) {
      const std::size_t first = share.first * kUnit;
      simd::lay_out(panels.slice(first, std::min(share.count * kUnit, count - first)));
    });
    const std::size_t size = context.share_size(rows.rows, (count + 16) * (rows.columns + 32));
    context.for_each_share(rows.rows, round_up(size, kShareRows), [&](const Share& share) {
      const MatrixView block = rows.slice(share.first, share.count);
      if (!simd::dense_distances(block, panels, table.from(share.first, j))) near = false;
    });
  }
  // A shard for one pass surveys only a sample of the rows.
  if (!near) check_large(survey_values(context, rows, 0).largest);
}

template <class T>
void transform_as(ElementType type, const ModelView& model, const MatrixView& given,
                  std::span<T> distances, const RunOptions& run) {
  Context context(run);
  const std::unique_ptr<Space> space = open_for(context, model, given, {}, Device::cpu).space;
  space->check(model.centers);
  if (distances.size() != given.rows * model.centers.rows) {
    throw OptionError(fmt::format("there is room for {} distances, but {} are needed",
                                  distances.size(), given.rows * model.centers.rows));
  }
  const simd::DistanceTable table{distances.data(), type, model.centers.rows, model.metric};
  as_measured(context, model.metric, given, [&](const MatrixView& rows) {
    Scanner::serves(*space) ? scan_all(context, *space, model.centers, rows, table)
                            : multiply_all(context, model.centers, rows, table);
  });
}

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

/// Returns the columns that the rows use, and writes each cell's place among them.
std::vector<std::int32_t> used_columns(const MatrixView& rows, std::span<std::int32_t> places) {
  const std::span indices(rows.indices + rows.row_starts[0], places.size());
  if (rows.rows == 1) {
    std::iota(places.begin(), places.end(), 0);
    return {indices.begin(), indices.end()};
  }
  std::vector<std::int32_t> place_of(rows.columns);
  for (const std::int32_t j : indices) place_of[j] = 1;
  std::vector<std::int32_t> used;
  for (std::size_t j = 0; j < rows.columns; ++j) {
    if (place_of[j] == 0) continue;
    place_of[j] = static_cast<std::int32_t>(used.size());
    used.push_back(static_cast<std::int32_t>(j));
  }
  std::ranges::transform(indices, places.begin(), [&](std::int32_t j) { return place_of[j]; });
  return used;
}

Estimates sparse_estimates(Context& context, const MatrixView& centers, MatrixView rows) {
  constexpr std::size_t kGroup = simd::kSparseGroup;
  const Buffer<std::int32_t> places(rows.row_starts[rows.rows]);
  const std::size_t cells = stored_values(rows).columns;
  const std::vector<std::int32_t> used = used_columns(rows, {&places[rows.row_starts[0]], cells});
  rows.indices = places.data();
  Estimates found{Matrix(rows.rows, centers.rows), std::vector<double>(rows.rows)};
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const MatrixView row = stored_values(rows.slice(i, 1));
    found.scales[i] = with_values(row, [&](const auto* x) {
      return std::inner_product(x, x + row.columns, x, 0.0, std::plus(), std::multiplies<double>());
    });
  }
  std::vector<double> lengths(centers.rows);
  const std::size_t work = 4 * kGroup * (centers.columns + cells);
  context.parallel(divide_up(centers.rows, kGroup), work, [&](const Share& share) {
    const Buffer<double> products(rows.rows * kGroup);
    for (std::size_t j = share.first * kGroup; j < share.end() * kGroup; j += kGroup) {
      const std::size_t count = std::min(kGroup, centers.rows - j);
      simd::sparse_products(rows, used, centers.slice(j, count), &lengths[j], products.data());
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

/// Whether a shard would spend more time on taking in the centers than on the rows.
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

Labelling label(const ModelView& model, const MatrixView& given, std::span<const double> weights,
                const RunOptions& run, bool with_error) {
  Context context(run);
  const auto [space, shard] = open_for(context, model, given, weights, run.device);
  std::optional<Labelling> result;
  if (run.device == Device::cpu && are_few(model, given)) {
    const Estimates found = as_measured(context, model.metric, given, [&](const MatrixView& rows) {
      return rows.sparse() ? sparse_estimates(context, model.centers, rows)
                           : dense_estimates(model.centers, rows);
    });
    result = settle(found, given.columns, weights, with_error);
  }
  if (!result) {
    space->check(model.centers);
    shard->place(model.centers);
    shard->label();
    const double cost = with_error ? shard->error().value() : 0;
    result = {shard->take_labels(), cost};
  }
  return {std::move(result->labels), space->error(result->error)};
}

}  // namespace

void transform(const ModelView& model, const MatrixView& rows, std::span<double> distances,
               const RunOptions& run) {
  transform_as(ElementType::float64, model, rows, distances, run);
}

void transform(const ModelView& model, const MatrixView& rows, std::span<float> distances,
               const RunOptions& run) {
  transform_as(ElementType::float32, model, rows, distances, run);
}

Labels nearest(const ModelView& model, const MatrixView& rows, const RunOptions& run) {
  return label(model, rows, {}, run, false).labels;
}

Labelling nearest_with_error(const ModelView& model, const MatrixView& rows,
                             std::span<const double> weights, const RunOptions& run) {
  return label(model, rows, weights, run, true);
}

}  // namespace kentron
