#include "kentron/transform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "fit/shards.hpp"
#include "shard/host_rows.hpp"
#include "shard/host_survey.hpp"
#include "shard/packed_rows.hpp"
#include "shard/scanner.hpp"
#include "simd/distances.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace {

void scan_all(Context& context, const Space& space, const MatrixView& centers,
              const MatrixView& rows, const simd::DistanceTable& table) {
  constexpr std::size_t kBlockRows = 128;
  const std::vector<std::uint32_t> list = all_rows(kBlockRows);
  const auto scan = [&](const Share& group) {
    const std::size_t j = group.first;
    const Matrix some = widened(centers.slice(j, group.count));
    Scanner scanner(space, some.rows);
    const auto load = [&](const Share& share) {
      for (std::size_t i = share.first; i < share.end(); ++i) scanner.load(some, i);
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
  };
  // Against a few sparse rows, the work is in laying out the long centers.
  if (rows.sparse() && stored_values(rows).columns < rows.columns) {
    const std::size_t groups =
        context.share_size(divide_up(centers.rows, simd::kScanGroup), 256 * rows.columns);
    return context.for_each_share(centers.rows, groups * simd::kScanGroup, [&](const Share& share) {
      for (std::size_t j = share.first; j < share.end(); j += simd::kScanGroup)
        scan({j, std::min(simd::kScanGroup, share.end() - j)});
    });
  }
  for (std::size_t j = 0; j < centers.rows; j += simd::kScanTile)
    scan({j, std::min(simd::kScanTile, centers.rows - j)});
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
  const std::unique_ptr<Space> space = open_to_label(context, model, given, {}, Device::cpu).space;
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

}  // namespace

void transform(const ModelView& model, const MatrixView& rows, std::span<double> distances,
               const RunOptions& run) {
  transform_as(ElementType::float64, model, rows, distances, run);
}

void transform(const ModelView& model, const MatrixView& rows, std::span<float> distances,
               const RunOptions& run) {
  transform_as(ElementType::float32, model, rows, distances, run);
}

}  // namespace kentron
