#include "fit/shards.hpp"

#include <fmt/format.h>

#include <utility>

#include "kentron/errors.hpp"
#include "shard/cpu_shard.hpp"
#include "simd/targets.hpp"

#ifdef KENTRON_CUDA
#include "cuda/cuda_shard.hpp"
#endif

namespace kentron {
namespace {

/// The filters' error bounds are proven up to here.
constexpr std::size_t kMostColumns = 1 << 20;
/// Sparse rows have no filter, and their indices are int32.
constexpr std::size_t kMostSparseColumns = 1 << 30;

void check_shape(const ShardInput& input) {
  const MatrixView& rows = input.rows.shape();
  if (rows.rows == 0) throw DataError("the data has no rows");
  if (rows.columns == 0) throw DataError("the data has no columns");
  const std::size_t most = rows.sparse() ? kMostSparseColumns : kMostColumns;
  if (rows.columns > most) {
    throw DataError(fmt::format("the data has {} columns; the limit is {}", rows.columns, most));
  }
  if (!input.weights.empty() && input.weights.size() != rows.rows) {
    throw DataError(
        fmt::format("there are {} weights for {} rows", input.weights.size(), rows.rows));
  }
  if (!input.features.empty() && input.features.size() != rows.columns) {
    throw DataError(
        fmt::format("there are {} features for {} columns", input.features.size(), rows.columns));
  }
}

void check_kind(const ShardInput& input, Device device) {
  const MatrixView& rows = input.rows.shape();
  const bool mixed = !input.features.empty();
  const bool manhattan = input.metric == Metric::manhattan;
  validate(input.features);
  if (mixed && input.metric == Metric::cosine) {
    throw OptionError("the cosine metric takes only numbers, with no categories or gaps");
  }
  if (rows.sparse() && (mixed || manhattan)) {
    throw OptionError("sparse data takes only plain numbers, under the euclidean or cosine metric");
  }
  if (device == Device::cuda && (mixed || manhattan || rows.sparse())) {
    throw OptionError(fmt::format("the device 'cuda' does not take {}; choose 'cpu'",
                                  manhattan ? "the manhattan metric"
                                  : mixed   ? "categories or gaps"
                                            : "sparse data"));
  }
  if (device == Device::cpu && rows.location != MatrixView::host) {
    throw OptionError(
        "the data is in GPU memory; choose the device 'cuda', or copy it to the host");
  }
}

}  // namespace

Paged<std::int32_t> ReadyShard::take_labels() { return std::exchange(shard, nullptr)->labels(); }

std::unique_ptr<LocalShard> make_shard(Context& context, const ShardInput& input, Device device) {
  validate(context.options());
  check_shape(input);
  check_kind(input, device);
  simd::apply_target_setting();
  if (device == Device::cpu) return make_cpu_shard(context, input);
#ifdef KENTRON_CUDA
  return make_cuda_shard(context, input);
#else
  throw DeviceError("this kentron was built without CUDA; build it with -DKENTRON_CUDA=ON");
#endif
}

ReadyShard open_shard(Context& context, const ShardInput& input, Device device) {
  std::unique_ptr<LocalShard> shard = make_shard(context, input, device);
  std::unique_ptr<Space> space = make_space(input.metric, input.features, shard->survey());
  shard->enter(*space);
  return {std::move(space), std::move(shard)};
}

ReadyShard open_fetched(Context& context, const MatrixView& rows, std::span<const double> weights,
                        const Space& like) {
  return open_shard(context,
                    {.rows = rows,
                     .weights = weights,
                     .metric = like.metric(),
                     .features = like.survey().mixed ? like.features() : std::span<const Feature>(),
                     .resident = true},
                    Device::cpu);
}

ReadyShard open_to_label(Context& context, const ModelView& model, const PagedRows& rows,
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

}  // namespace kentron
