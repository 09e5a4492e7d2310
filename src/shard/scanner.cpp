#include "shard/scanner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/integers.hpp"
#include "space/mixed_space.hpp"

namespace kentron {
namespace {

using Kind = Feature::Kind;

/// Writes each category's squared distance from the shares, `stride` apart. The other shares are
/// summed from both sides, since taking one from the sum of all would cancel.
void write_share_costs(std::span<const double> shares, double* costs, std::size_t stride) {
  double others = 0;
  for (std::size_t c = 0; c < shares.size(); ++c) {
    costs[c * stride] = others + (1 - shares[c]) * (1 - shares[c]);
    others += shares[c] * shares[c];
  }
  others = 0;
  for (std::size_t c = shares.size(); c-- > 0;) {
    costs[c * stride] += others;
    others += shares[c] * shares[c];
  }
}

}  // namespace

Scanner::Scanner(const Space& space, std::size_t k) : space_(space), gaps_(k) {
  std::size_t count = space.survey().sparse ? space.width() + 2 : 0;
  bool scales = false;
  for (const Feature& feature : space.features()) {
    const bool number = feature.kind == Kind::number;
    columns_.push_back({count, number, feature.low, feature.high});
    count += 1 + (number ? 1 : feature.categories);
    const double divisor =
        feature.scale > 0 ? feature.scale : std::numeric_limits<double>::infinity();
    offsets_.push_back(number ? feature.offset : 0);
    divisors_.push_back(number ? divisor : 1);
    scales |= offsets_.back() != 0 || divisors_.back() != 1;
  }
  if (!scales) offsets_.clear();
  const std::size_t tile = std::min(round_up(k, simd::kScanGroup), simd::kScanTile);
  values_ = Buffer<double>(count * round_up(k, tile));
  lines_ = {values_.data(), count, tile, k};
}

std::size_t Scanner::pair_cost() const {
  return 4 * (space_.survey().cells / space_.survey().rows + 2);
}

void Scanner::load(const Matrix& centers, std::size_t group) {
  const std::size_t first = group * simd::kScanGroup;
  const std::size_t count = std::min(simd::kScanGroup, centers.rows - first);
  if (space_.survey().sparse)
    return simd::load_sparse(centers.view().slice(first, count), lines_.of(first), lines_.tile);
  // The last center fills up its group.
  for (std::size_t j = first; j < first + simd::kScanGroup; ++j) {
    load_mixed(centers.row(std::min(j, centers.rows - 1)), j);
  }
}

void Scanner::load_mixed(std::span<const double> center, std::size_t j) {
  const std::size_t tile = lines_.tile;
  double* line = lines_.of(j);
  bool gaps = false;
  for (const Feature& feature : space_.features()) {
    if (feature.kind == Kind::number) {
      const double value = scaled(feature, center[0]);
      const double gap = std::isnan(value) ? feature.high - feature.low
                                           : simd::gap_distance(value, feature.low, feature.high);
      line[0] = space_.metric() == Metric::manhattan ? gap : gap * gap;
      line[tile] = value;
      line += 2 * tile;
      gaps |= std::isnan(value);
    } else {
      for (std::size_t c = 0; c <= feature.categories; ++c) line[c * tile] = 1;
      if (feature.kind == Kind::shares) {
        write_share_costs(center.first(feature.categories), line + tile, tile);
      } else if (!std::isnan(center[0])) {
        line[(1 + static_cast<std::size_t>(center[0])) * tile] = 0;
      }
      line += (1 + feature.categories) * tile;
    }
    center = center.subspan(feature.center_width());
  }
  if (j < gaps_.size()) gaps_[j] = gaps ? 1 : 0;
}

void Scanner::run(const simd::Scan& scan) const {
  if (space_.survey().sparse) return simd::scan_sparse(lines_, scan);
  simd::scan_mixed({columns_, offsets_.empty() ? nullptr : offsets_.data(), divisors_.data(),
                    space_.metric() == Metric::manhattan, std::ranges::count(gaps_, 1) > 0},
                   lines_, scan);
}

}  // namespace kentron
