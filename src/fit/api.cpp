// The public functions. This is the only file that knows which kinds of shard there are.

#include <fmt/format.h>

#include <memory>

#include "fit/best_run.hpp"
#include "kentron/kentron.hpp"
#include "shard/cpu_shard.hpp"
#include "simd/targets.hpp"

#ifdef KENTRON_CUDA
#include "cuda/cuda_shard.hpp"
#endif

namespace kentron {
namespace {

/// The filters' error bounds are proven up to here.
constexpr std::size_t kMostColumns = 1 << 20;

void check_shape(const ShardInput& input) {
  const MatrixView& rows = input.rows;
  if (rows.rows == 0) throw DataError("the data has no rows");
  if (rows.columns == 0) throw DataError("the data has no columns");
  if (rows.columns > kMostColumns) {
    throw DataError(
        fmt::format("the data has {} columns; the limit is {}", rows.columns, kMostColumns));
  }
  if (!input.weights.empty() && input.weights.size() != rows.rows) {
    throw DataError(
        fmt::format("there are {} weights for {} rows", input.weights.size(), rows.rows));
  }
}

std::unique_ptr<Shard> make_shard(Context& context, const ShardInput& input) {
  validate(context.options());
  check_shape(input);
  simd::apply_target_setting();
  if (context.options().device == Device::cuda) {
#ifdef KENTRON_CUDA
    return make_cuda_shard(context, input);
#else
    throw DeviceError("this kentron was built without CUDA; build it with -DKENTRON_CUDA=ON");
#endif
  }
  if (input.rows.location != MatrixView::host) {
    throw OptionError(
        "the data is in GPU memory; choose the device 'cuda', or copy it to the host");
  }
  return make_cpu_shard(context, input);
}

/// Labels the rows once, and returns what `read` takes from the shard.
template <class Read>
auto with_labels(const Model& model, const MatrixView& rows, std::span<const double> weights,
                 const RunOptions& run, const Read& read) {
  Context context(run);
  const auto shard = make_shard(context, {.rows = rows,
                                          .weights = weights,
                                          .metric = model.metric,
                                          .clusters = model.centers.rows,
                                          .revisited = false});
  const Space space(model.metric, shard->survey());
  space.check(model.centers.view());
  shard->enter(space);
  shard->place(model.centers.view());
  shard->label();
  return read(*shard, space);
}

}  // namespace

Fit fit(const MatrixView& rows, const FitOptions& options, const RunOptions& run) {
  validate(options);
  Context context(run);
  const auto shard = make_shard(context, {.rows = rows,
                                          .weights = options.weights,
                                          .metric = options.metric,
                                          .clusters = static_cast<std::size_t>(options.k)});
  return best_run(context, *shard, options);
}

Labels predict(const Model& model, const MatrixView& rows, const RunOptions& run) {
  return with_labels(model, rows, {}, run,
                     [](Shard& shard, const Space&) { return shard.take_labels(); });
}

Assessment assess(const Model& model, const MatrixView& rows, std::span<const double> weights,
                  const RunOptions& run) {
  return with_labels(model, rows, weights, run, [](Shard& shard, const Space& space) {
    Assessment result{{}, shard.squared_distances(), space.error(shard.error().value())};
    for (double& distance : result.distances) distance = space.distance(distance);
    result.labels = shard.take_labels();
    return result;
  });
}

std::string_view version() { return KENTRON_VERSION; }

}  // namespace kentron
