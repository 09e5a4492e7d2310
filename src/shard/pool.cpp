#include "shard/pool.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "shard/filter_pool.hpp"
#include "shard/scanner.hpp"

namespace kentron {
namespace {

/// The pool of mixed or sparse rows.
class ScanPool final : public Pool {
 public:
  ScanPool(Context& context, const MatrixView& rows, const Space& space)
      : context_(context), rows_(rows), space_(space), list_(all_rows(rows.rows)) {}

  Neighbors nearer(std::span<const std::int32_t> candidates,
                   std::span<const double> costs) override {
    // Long centers are taken a few at a time, to stay in the cache.
    const std::size_t together = space_.width() > 2048 ? simd::kScanGroup : simd::kScanTile;
    Neighbors neighbors(candidates.size());
    context_.for_each_share(candidates.size(), together, [&](const Share& share) {
      find(candidates.subspan(share.first, share.count), costs, &neighbors[share.first]);
    });
    return neighbors;
  }

 private:
  void find(std::span<const std::int32_t> candidates, std::span<const double> costs,
            std::vector<Neighbor>* neighbors) const {
    constexpr std::size_t kBatch = 128;
    Matrix centers(0, space_.width());
    centers.values.reserve(candidates.size() * centers.columns);
    for (const std::int32_t row : candidates) space_.stand_on(rows_, row, centers);
    const std::size_t stride = round_up(centers.rows, simd::kScanGroup);
    Scanner scanner(space_, centers.rows);
    for (std::size_t group = 0; group < stride / simd::kScanGroup; ++group)
      scanner.load(centers, group);

    const Buffer<double> found(kBatch * stride);
    for (std::size_t first = 0; first < rows_.rows; first += kBatch) {
      const auto list = std::span(list_).subspan(first, std::min(kBatch, rows_.rows - first));
      scanner.run({rows_, list, nullptr, found.data(), stride});
      for (const std::uint32_t row : list) {
        for (std::size_t c = 0; c < centers.rows; ++c) {
          const double cost = found[(row - first) * stride + c] - least_[row];
          if (cost < costs[row]) neighbors[c].push_back({row, std::max(cost, 0.0)});
        }
      }
    }
  }

  Context& context_;
  MatrixView rows_;
  const Space& space_;
  std::vector<std::uint32_t> list_;
  std::vector<double> least_ = space_.least_costs(rows_);
};

}  // namespace

std::unique_ptr<Pool> make_pool(Context& context, const MatrixView& rows, const Space& space) {
  if (!Scanner::serves(space)) return std::make_unique<FilterPool>(context, rows);
  return std::make_unique<ScanPool>(context, rows, space);
}

}  // namespace kentron
