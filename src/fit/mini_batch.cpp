#include "kentron/mini_batch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/choices.hpp"
#include "base/integers.hpp"
#include "fit/batch_step.hpp"
#include "fit/lloyd.hpp"
#include "fit/runs.hpp"
#include "fit/sample.hpp"
#include "fit/seeding.hpp"
#include "fit/shards.hpp"

namespace kentron {
namespace {

/// A drawn start is refined on the sample if that has so many values for each one of the centers.
/// Its passes are cheaper than steps, but on less they would fit the noise.
constexpr std::size_t kLeastCellsToRefine = 32;
constexpr std::int64_t kRefiningIterations = 10;

void validate(const MiniBatchOptions& options) {
  FitOptions shared{.k = options.k,
                    .restarts = options.restarts,
                    .max_iter = options.max_iter,
                    .tol = options.tol};
  validate(shared);
  for (const MatrixView& start : options.starts) {
    shared.start = start;
    validate(shared);
  }
  if (options.metric == Metric::manhattan) {
    throw OptionError("mini-batch k-means takes the euclidean or cosine metric");
  }
  check_at_least("the batch size", options.batch_size, 1);
  if (!(options.reassignment_ratio >= 0))
    throw OptionError("the reassignment ratio must be 0 or more");
}

ReadyShard open_rows(Context& context, const MatrixView& rows, const MiniBatchOptions& options) {
  validate(options);
  return open_shard(context,
                    {.rows = rows,
                     .weights = options.weights,
                     .metric = options.metric,
                     .clusters = static_cast<std::size_t>(options.k)},
                    context.options().device);
}

/// Distinct rows that stand for all, from which the start is taken.
Batch draw_sample(const ReadyShard& all, const MiniBatchOptions& options) {
  const std::size_t rows = all.space->survey().rows;
  all.space->check_fit(options.k);
  const std::int64_t batches = 3 * std::min<std::int64_t>(options.batch_size, rows);
  const std::int64_t usual = batches >= options.k ? batches : 3 * options.k;
  const auto size =
      std::min<std::size_t>(options.init_size >= options.k ? options.init_size : usual, rows);
  Random random(options.seed);
  const Sample drawn(*all.shard, Ranking::By::weight, size, random);
  Batch sample{all.shard->fetch(drawn.rows)};
  for (const RankedRow& row : drawn.rows)
    sample.weights.push_back(std::max(row.weight, drawn.threshold));
  return sample;
}

/// `whole` says that no other rows will follow the sample.
MiniBatchState first_state(Context& context, const Batch& sample, bool whole,
                           const MiniBatchOptions& options) {
  const auto k = static_cast<std::size_t>(options.k);
  const auto [space, shard] = open_shard(context,
                                         {.rows = sample.rows.view(),
                                          .weights = std::span(sample.weights),
                                          .metric = options.metric,
                                          .clusters = k},
                                         Device::cpu);
  const std::int64_t runs = options.starts.empty() ? options.restarts : std::ssize(options.starts);
  MiniBatchState state{{{}, options.metric}, sample.rows.view().type, std::vector<double>(k)};
  double least = std::numeric_limits<double>::infinity();
  for (std::int64_t run = 1; run <= runs; ++run) {
    Matrix centers;
    if (options.starts.empty()) {
      Random random(random_bits(~options.seed, run));
      centers = seed(context, *shard, *space, {k, options.init, 0, run}, random).centers;
      if (whole || space->survey().cells >= kLeastCellsToRefine * centers.values.size()) {
        shard->place(centers.view());
        lloyd(context, *shard, *space, {.max_iter = kRefiningIterations, .run = run});
        centers = shard->centers();
      }
    } else {
      std::optional<Matrix> adjusted = space->admit(options.starts[run - 1]);
      centers = adjusted ? std::move(*adjusted) : widened(options.starts[run - 1]);
    }
    const double error = runs > 1 ? sample.label(context, centers).error : 0;
    if (error >= least) continue;
    least = error;
    state.model.centers = std::move(centers);
  }
  return state;
}

double mean_variance(Context& context, const Batch& sample) {
  const MatrixView& rows = sample.rows.view();
  const auto [space, shard] = open_shard(
      context, {.rows = rows, .weights = std::span(sample.weights), .clusters = 1}, Device::cpu);
  const auto [cost, weight] = Runs(context, *shard, *space, {.tol = 0}, 1).spread();
  return cost / weight / static_cast<double>(rows.columns);
}

/// Draws rows by weight, with replacement.
class Urn {
 public:
  Urn(std::size_t rows, std::span<const double> weights) : rows_(rows), totals_(weights.size()) {
    std::partial_sum(weights.begin(), weights.end(), totals_.begin());
  }

  [[nodiscard]] double weight() const {
    return totals_.empty() ? static_cast<double>(rows_) : totals_.back();
  }

  [[nodiscard]] std::vector<RankedRow> draw(std::size_t count, std::uint64_t key) const {
    std::vector<RankedRow> drawn(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double mark = random_fraction(key, i) * weight();
      drawn[i].index = totals_.empty() ? static_cast<std::size_t>(std::ceil(mark)) - 1
                                       : std::ranges::lower_bound(totals_, mark) - totals_.begin();
    }
    return drawn;
  }

 private:
  std::size_t rows_;
  std::vector<double> totals_;
};

/// A moving average of the batches' errors, and how long ago it was lowest.
struct Trend {
  void add(double error, std::int64_t step, double pace) {
    // The first error is that of the start, which is far above all others.
    smoothed = step <= 2 ? error : smoothed + pace * (error - smoothed);
    if (step == 1) return;
    stale_steps = smoothed < lowest ? 0 : stale_steps + 1;
    lowest = std::min(lowest, smoothed);
  }

  double smoothed = 0;
  double lowest = std::numeric_limits<double>::infinity();
  std::int64_t stale_steps = 0;
};

void round_centers(MiniBatchState& state) {
  if (state.type == ElementType::float64) return;
  for (double& value : state.model.centers.values) value = static_cast<float>(value);
}

void label_all(Context& context, const MatrixView& rows, std::span<const double> weights,
               MiniBatchFit& result) {
  Labelling found = predict_with_error(result.state.model, rows, weights, context.options());
  result.labels = std::move(found.labels);
  result.error = found.error;
}

bool fills(const Labels& labels, std::span<const double> weights, std::size_t k) {
  return std::ranges::count(weights_by_label(labels, weights, k), 0.0) == 0;
}

/// Labels all rows, and gives one to each cluster that has none, as a full fit does.
void label_and_refill(Context& context, const ReadyShard& all, const MatrixView& rows,
                      std::span<const double> weights, MiniBatchFit& result) {
  Matrix& centers = result.state.model.centers;
  label_all(context, rows, weights, result);
  if (fills(result.labels, weights, centers.rows)) return;
  all.shard->place(centers.view());
  result.unfilled =
      std::ranges::count(assign_and_refill(context, *all.shard, *all.space).weights, 0.0);
  if (result.unfilled > 0) all.space->check_resolution();
  centers = all.shard->centers();
  result.error = all.space->error(all.shard->error().value());
  result.labels = Paged(all.shard->labels()).to_vector();
}

}  // namespace

MiniBatchFit fit_mini_batch(const MatrixView& rows, const MiniBatchOptions& options,
                            const RunOptions& run) {
  using Ending = MiniBatchFit::Ending;
  Context context(run);
  const ReadyShard all = open_rows(context, rows, options);
  const Batch sample = draw_sample(all, options);
  MiniBatchFit result{first_state(context, sample, sample.rows.view().rows == rows.rows, options)};
  MiniBatchState& state = result.state;

  const std::size_t size = std::min<std::size_t>(options.batch_size, rows.rows);
  const auto count = static_cast<double>(rows.rows);
  const double passes = static_cast<double>(options.max_iter) * count;
  const auto most_steps = static_cast<std::int64_t>(std::min(passes / double(size), 0x1p62));
  const double pace = std::min(2 * static_cast<double>(size) / (count + 1), 1.0);
  const double least_shift = options.tol > 0 ? options.tol * mean_variance(context, sample) : -1;
  const Urn urn(rows.rows, options.weights);
  Trend trend;
  while (state.steps < most_steps && result.ending == Ending::out_of_steps) {
    context.check_interrupt();
    const Batch batch{all.shard->fetch(urn.draw(size, random_bits(options.seed + 1, state.steps)))};
    // Early rows were labelled by poor centers. With this, a step counts as its number squared.
    // The centers then move three times as far, which would change what `tol` means.
    const auto done = static_cast<double>(state.steps);
    const double kept = options.tol > 0 ? 1 : done / (done + 2);
    for (double& weight : state.weights) weight *= kept;
    const Step step = take_step(context, batch, options, options.tol > 0, state);
    const double error = all.space->error(step.cost) / static_cast<double>(size);
    trend.add(error, state.steps, pace);
    if (options.on_step) options.on_step({state.steps, most_steps, error, trend.smoothed});
    if (state.steps == 1) continue;
    if (trend.stale_steps >= options.max_no_improvement.value_or(most_steps))
      result.ending = Ending::no_improvement;
    if (step.shift <= least_shift) result.ending = Ending::small_moves;
  }
  // Each row that was drawn stood for the mean weight.
  for (double& weight : state.weights) weight *= urn.weight() / count;
  round_centers(state);
  result.iterations = static_cast<std::int64_t>(divide_up(state.steps * size, rows.rows));
  result.error = trend.smoothed * urn.weight();
  const Matrix& centers = state.model.centers;
  // Where the sample fills every cluster, so do all rows.
  if (options.compute_labels || !fills(sample.label(context, centers).labels, {}, centers.rows)) {
    label_and_refill(context, all, rows, options.weights, result);
  }
  if (!options.compute_labels) result.labels = {};
  return result;
}

MiniBatchFit partial_fit(MiniBatchState state, const MatrixView& rows,
                         const MiniBatchOptions& options, const RunOptions& run) {
  Context context(run);
  const ReadyShard all = open_rows(context, rows, options);
  if (state.model.centers.rows == 0)
    state = first_state(context, draw_sample(all, options), false, options);
  if (state.weights.size() != state.model.centers.rows || state.model.metric != options.metric) {
    throw OptionError("the state needs a weight for each center, and the options' metric");
  }
  std::vector<RankedRow> each(rows.rows);
  for (std::size_t i = 0; i < each.size(); ++i) each[i].index = i;
  const Batch batch{all.shard->fetch(each), {options.weights.begin(), options.weights.end()}};
  const Step step = take_step(context, batch, options, false, state);
  round_centers(state);
  MiniBatchFit result{.state = std::move(state), .error = all.space->error(step.cost)};
  if (options.compute_labels) label_all(context, rows, options.weights, result);
  return result;
}

}  // namespace kentron
