#include "fit/batch_step.hpp"

#include <algorithm>
#include <limits>

#include "base/ranking.hpp"
#include "simd/exact.hpp"

namespace kentron {
namespace {

/// Under cosine, brings a center back to unit length. False if it has no direction.
bool keep_direction(Metric metric, std::span<double> center) {
  return metric != Metric::cosine || simd::normalize({center.data(), 1, center.size()},
                                                     ElementType::float64, center.data()) == 1;
}

/// Moves each center to the mean of itself and its rows. One thread adds them, in their order.
void move_centers(Context& context, const Batch& batch, const Labels& labels,
                  MiniBatchState& state) {
  const MatrixView& rows = batch.rows.view();
  Matrix& centers = state.model.centers;
  const std::vector<double> met = weights_by_label(labels, batch.weights, centers.rows);
  const std::size_t work = 8 * (centers.columns + stored_values(rows).columns / centers.rows);
  context.parallel(centers.rows, work, [&](const Share& share) {
    for (std::size_t j = share.first; j < share.end(); ++j) {
      if (met[j] == 0) continue;
      const double kept = state.weights[j] / (state.weights[j] + met[j]);
      state.weights[j] += met[j];
      for (double& value : centers.row(j)) value *= kept;
    }
    for (std::size_t i = 0; i < rows.rows; ++i) {
      const std::size_t j = labels[i];
      if (j < share.first || j >= share.end() || met[j] == 0) continue;
      simd::add_row(rows, i, batch.weight(i) / state.weights[j], centers.row(j));
    }
    for (std::int32_t j = share.first; std::cmp_less(j, share.end()); ++j) {
      if (met[j] == 0 || keep_direction(state.model.metric, centers.row(j))) continue;
      // Its rows have cancelled, so any of them is as good a direction as another.
      simd::add_row(rows, std::ranges::find(labels, j) - labels.begin(), 1, centers.row(j));
    }
  });
}

/// Each center that has met too little weight splits the cluster of a random row: it starts from
/// that cluster's center, a little way towards the row. On the row itself it would starve again,
/// since in many dimensions a mean is nearer to most rows than any other row is.
void reassign(const Batch& batch, const Labels& labels, double ratio, std::uint64_t key,
              MiniBatchState& state) {
  constexpr double kNudge = 0x1p-8;
  std::vector<double>& weights = state.weights;
  const double enough = std::min(ratio, 1.0) * *std::ranges::max_element(weights);
  std::vector<std::size_t> light;
  double lightest_kept = std::numeric_limits<double>::infinity();
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] < enough) {
      light.push_back(j);
    } else {
      lightest_kept = std::min(lightest_kept, weights[j]);
    }
  }
  if (light.empty()) return;
  std::ranges::stable_sort(light, std::less(), [&](std::size_t j) { return weights[j]; });

  const Ranking ranking{Ranking::By::weight, std::min(light.size(), labels.size() / 2), key};
  std::vector<RankedRow> rows;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (batch.weight(i) == 0 || weights[labels[i]] < enough) continue;
    rows.push_back({ranking.priority(i, batch.weight(i), 0), i});
  }
  std::sort(rows.begin(), rows.end());
  Matrix& centers = state.model.centers;
  for (std::size_t i = 0; i < std::min(ranking.count, rows.size()); ++i) {
    const std::span center = centers.row(light[i]);
    std::ranges::transform(centers.row(labels[rows[i].index]), center.begin(),
                           [](double value) { return value * (1 - kNudge); });
    simd::add_row(batch.rows.view(), rows[i].index, kNudge, center);
    keep_direction(state.model.metric, center);
    // Or it would be moved again at once.
    weights[light[i]] = lightest_kept;
  }
}

}  // namespace

std::vector<double> weights_by_label(const Labels& labels, std::span<const double> weights,
                                     std::size_t k) {
  std::vector<double> totals(k);
  for (std::size_t i = 0; i < labels.size(); ++i)
    totals[labels[i]] += weights.empty() ? 1 : weights[i];
  return totals;
}

Step take_step(Context& context, const Batch& batch, const MiniBatchOptions& options,
               bool with_shift, MiniBatchState& state) {
  constexpr std::size_t kReviewRowsPerCenter = 10;
  const Matrix& centers = state.model.centers;
  const Matrix before = with_shift ? centers : Matrix();
  const Labelling found = batch.label(context, centers);
  const bool any_idle = std::ranges::count(state.weights, 0.0) > 0;
  move_centers(context, batch, found.labels, state);
  state.rows_since_review += found.labels.size();
  if (any_idle || state.rows_since_review >= kReviewRowsPerCenter * centers.rows) {
    state.rows_since_review = 0;
    reassign(batch, found.labels, options.reassignment_ratio,
             random_bits(options.seed + 2, state.steps), state);
  }
  ++state.steps;
  Step step{found.error};
  const std::int32_t only = 0;
  if (with_shift)
    simd::own_distances(stored_values(before.view()), centers.values.data(), &only, &step.shift);
  return step;
}

}  // namespace kentron
