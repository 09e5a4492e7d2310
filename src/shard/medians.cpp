#include "shard/medians.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/integers.hpp"
#include "base/median.hpp"

namespace kentron {
namespace {

/// Columns are gathered a cache line at a time.
constexpr std::size_t kTogether = 8;

struct Number {
  std::size_t column;
  /// Its place in a center.
  std::size_t place;
};

/// The rows of each cluster.
class Members {
 public:
  Members(const Labels& labels, std::size_t k) : ends_(k), rows_(labels.size()) {
    for (const std::int32_t label : labels) ++ends_[label];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{0});
    for (std::size_t i = 0; i < labels.size(); ++i) rows_[ends_[labels[i]]++] = i;
  }

  [[nodiscard]] std::span<const std::size_t> of(std::size_t j) const {
    return {&rows_[j == 0 ? 0 : ends_[j - 1]], &rows_[ends_[j]]};
  }

 private:
  std::vector<std::size_t> ends_;
  Buffer<std::size_t> rows_;
};

void take_medians(const ShardInput& input, std::span<const std::size_t> rows,
                  std::span<const Number> numbers, std::span<double> center,
                  Buffer<double>& scratch) {
  const bool weighted = !input.weights.empty();
  const std::size_t room = rows.size() + 8;
  double* values = scratch.reserve((weighted ? 2 : 1) * kTogether * room);
  double* weights = weighted ? values + kTogether * room : nullptr;
  std::array<std::size_t, kTogether> counts{};
  with_values(input.rows, [&](const auto* cells) {
    constexpr std::size_t kAhead = 16;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto* later = cells + rows[std::min(i + kAhead, rows.size() - 1)] * input.rows.columns;
      __builtin_prefetch(later + numbers.front().column);
      __builtin_prefetch(later + numbers.back().column);
      for (std::size_t c = 0; c < numbers.size(); ++c) {
        const double cell = cells[rows[i] * input.rows.columns + numbers[c].column];
        values[c * room + counts[c]] = cell;
        if (weighted) weights[c * room + counts[c]] = input.weights[rows[i]];
        counts[c] += std::isnan(cell) ? 0 : 1;
      }
    }
  });
  for (std::size_t c = 0; c < numbers.size(); ++c) {
    center[numbers[c].place] =
        median({values + c * room, counts[c]},
               weighted ? std::span(weights + c * room, counts[c]) : std::span<double>());
  }
}

}  // namespace

Matrix medians(Context& context, const ShardInput& input, const Space& space, const Labels& labels,
               std::span<const std::uint8_t> changed, Matrix centers) {
  std::vector<Number> numbers;
  const std::span<const Feature> features = space.features();
  for (std::size_t j = 0, place = 0; j < features.size(); place += features[j++].center_width()) {
    if (features[j].kind == Feature::Kind::number) numbers.push_back({j, place});
  }
  const Members members(labels, centers.rows);
  const std::size_t groups = divide_up(numbers.size(), kTogether);
  std::vector<Buffer<double>> scratch(context.workers());
  const std::size_t cost = 128 * kTogether * (labels.size() / centers.rows + 8);
  context.parallel(centers.rows * groups, cost, [&](const Share& share) {
    for (std::size_t task = share.first; task < share.end(); ++task) {
      const std::size_t j = task / groups;
      const auto rest = std::span(numbers).subspan(task % groups * kTogether);
      if (changed[j] == 0) continue;
      take_medians(input, members.of(j), rest.first(std::min(rest.size(), kTogether)),
                   centers.row(j), scratch[share.worker]);
    }
  });
  return centers;
}

}  // namespace kentron
