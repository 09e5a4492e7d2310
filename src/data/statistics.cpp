#include "data/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/buffer.hpp"
#include "base/exact_total.hpp"
#include "base/integers.hpp"
#include "data/sums.hpp"

namespace kentron::data {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// One column of a few rows, padded with gaps that have no weight.
struct Strip {
  static constexpr std::size_t kMostRows = 128;

  [[nodiscard]] std::size_t padded() const { return round_up(size, Sums::kLanes); }

  std::size_t size = 0;
  std::array<double, kMostRows> values{};
  std::array<double, kMostRows> weights{};
};

/// Calls `visit(state, j, strip)` on all strips of each column `columns[j]`, and merges the states.
template <class State, class Visit>
State reduce_strips(Context& context, const Group& group, Positions columns, const State& zero,
                    const Visit& visit) {
  constexpr std::size_t kCostOfCell = 16;
  std::vector<std::optional<State>> states(context.workers());
  const auto run_share = [&](const Share& share) {
    State& state =
        states[share.worker] ? *states[share.worker] : states[share.worker].emplace(zero);
    Strip strip;
    std::array<std::size_t, Strip::kMostRows> starts{};
    for (std::size_t first = share.first; first < share.end(); first += strip.size) {
      strip.size = std::min(Strip::kMostRows, share.end() - first);
      std::fill(strip.values.begin() + strip.size, strip.values.end(), kGap);
      std::fill(strip.weights.begin() + strip.size, strip.weights.end(), 0);
      for (std::size_t i = 0; i < strip.size; ++i) {
        starts[i] = group.row(first + i) * group.cells().columns;
        strip.weights[i] = group.weight(first + i);
      }
      for (std::size_t j = 0; j < columns.size(); ++j) {
        with_values(group.cells(), [&, column = columns[j]](const auto* cells) {
          for (std::size_t i = 0; i < strip.size; ++i) strip.values[i] = cells[starts[i] + column];
        });
        visit(state, j, strip);
      }
    }
  };
  context.parallel(columns.empty() ? 0 : group.size(), kCostOfCell * columns.size(), run_share);
  State total = zero;
  for (const auto& state : states) {
    if (state) total.merge(*state);
  }
  return total;
}

struct Range {
  void merge(const Range& other) {
    gaps += other.gaps;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    off_flag = std::max(off_flag, other.off_flag);
  }

  double gaps = 0;
  double least = kInfinity;
  double most = -kInfinity;
  /// 0 if every value is 0 or 1.
  double off_flag = 0;
};

Range range_of(const Strip& strip) {
  using Lanes = std::array<double, Sums::kLanes>;
  Lanes gaps{};
  Lanes least{};
  Lanes most{};
  Lanes off_flag{};
  least.fill(kInfinity);
  most.fill(-kInfinity);
  for (std::size_t first = 0; first < strip.padded(); first += Sums::kLanes) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < Sums::kLanes; ++lane) {
      const double value = strip.values[first + lane];
      gaps[lane] += std::isnan(value) ? 1.0 : 0.0;
      // A comparison with NaN is false, so that gaps change none of these.
      least[lane] = std::min(least[lane], value);
      most[lane] = std::max(most[lane], value);
      off_flag[lane] = std::max(off_flag[lane], std::abs(value * (value - 1)));
    }
  }
  Range range{.gaps = -static_cast<double>(strip.padded() - strip.size)};
  for (std::size_t i = 0; i < Sums::kLanes; ++i)
    range.merge({gaps[i], least[i], most[i], off_flag[i]});
  return range;
}

struct Extents {
  Extents(std::size_t columns, std::size_t rows)
      : ranges(columns), missing(columns, rows), present(columns, rows) {}

  void add(std::size_t j, const Strip& strip, bool weighted) {
    const Range of_all = range_of(strip);
    if (!weighted) return ranges[j].merge(of_all);
    Strip with_weight = strip;
    for (std::size_t i = 0; i < strip.size; ++i) {
      if (strip.weights[i] == 0) with_weight.values[i] = kGap;
    }
    Range range = range_of(with_weight);
    range.gaps = of_all.gaps;
    ranges[j].merge(range);
    const auto of_gap = [&](std::size_t i) {
      return std::isnan(strip.values[i]) ? strip.weights[i] : 0;
    };
    missing.add_all(j, strip.padded(), of_gap);
    present.add_all(j, strip.padded(), [&](std::size_t i) { return strip.weights[i] - of_gap(i); });
  }

  void merge(const Extents& other) {
    for (std::size_t j = 0; j < ranges.size(); ++j) ranges[j].merge(other.ranges[j]);
    missing.merge(other.missing);
    present.merge(other.present);
  }

  std::vector<Range> ranges;
  Sums missing;
  Sums present;
};

/// For each column j, the weighted mean of `term_for(j)(value)`, which lies from -1 to 1.
template <class TermFor>
std::vector<double> average(Context& context, const Group& group, Positions columns,
                            std::span<const Extent> extents, const TermFor& term_for) {
  const auto add = [&](Sums& sums, std::size_t j, const Strip& strip) {
    // A gap gives NaN, and so does a term out of range in a row without weight.
    sums.add_all(j, strip.padded(), [&strip, term = term_for(j)](std::size_t i) {
      const double product = strip.weights[i] * term(strip.values[i]);
      return std::isnan(product) ? 0 : product;
    });
  };
  const Sums sums = reduce_strips(context, group, columns, Sums(columns.size(), group.size()), add);
  std::vector<double> means(columns.size());
  for (std::size_t j = 0; j < means.size(); ++j) {
    if (extents[j].present.high > 0) means[j] = quotient(sums.total(j), extents[j].present);
  }
  return means;
}

}  // namespace

Group::Group(const MatrixView& cells, std::span<const double> weights,
             std::optional<Positions> members)
    : cells_(cells), weights_(weights), members_(members) {
  if (!weighted()) return;
  double heaviest = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!std::isfinite(weight(i)) || weight(i) < 0) {
      throw RowError(row(i), "has a weight that is negative or not finite");
    }
    heaviest = std::max(heaviest, weight(i));
  }
  lighten_ = shrinking_factor(heaviest);
}

double Group::total_weight() const {
  if (!weighted()) return static_cast<double>(size());
  ExactTotal total;
  for (std::size_t i = 0; i < size(); ++i) total.add(weights_[row(i)]);
  return total.value();
}

std::vector<Extent> measure_extents(Context& context, const Group& group, Positions columns) {
  const bool weighted = group.weighted();
  const Extents all = reduce_strips(context, group, columns, Extents(columns.size(), group.size()),
                                    [weighted](Extents& state, std::size_t j, const Strip& strip) {
                                      state.add(j, strip, weighted);
                                    });
  std::vector<Extent> extents(columns.size());
  for (std::size_t j = 0; j < extents.size(); ++j) {
    const Range& range = all.ranges[j];
    const TwoDouble cells{static_cast<double>(group.size()) - range.gaps};
    // Adding 0 turns -0 into 0, since which of them is met first is a matter of order.
    extents[j] = {.gaps = static_cast<std::size_t>(range.gaps),
                  .missing = weighted ? all.missing.total(j).high : range.gaps,
                  .present = weighted ? all.present.total(j) : cells,
                  .least = range.least + 0.0,
                  .most = range.most + 0.0,
                  .is_flag = range.off_flag == 0};
  }
  return extents;
}

std::vector<Moments> measure_moments(Context& context, const Group& group, Positions columns,
                                     std::span<const Extent> extents) {
  const std::size_t size = columns.size();
  // Values are shrunk to the sums' range, and their differences are stretched back to it.
  std::vector<double> shrink(size);
  std::vector<double> stretch(size);
  for (std::size_t j = 0; j < size; ++j) {
    const Extent& extent = extents[j];
    shrink[j] = shrinking_factor(std::max(-extent.least, extent.most));
    stretch[j] = shrinking_factor(extent.most * shrink[j] - extent.least * shrink[j]);
  }
  std::vector<double> means = average(context, group, columns, extents, [&](std::size_t j) {
    return [factor = shrink[j]](double value) { return value * factor; };
  });
  for (std::size_t j = 0; j < size; ++j) {
    means[j] =
        std::min(std::max(means[j], extents[j].least * shrink[j]), extents[j].most * shrink[j]);
  }
  const std::vector<double> squares = average(context, group, columns, extents, [&](std::size_t j) {
    return [factor = shrink[j], mean = means[j], back = stretch[j]](double value) {
      const double difference = (value * factor - mean) * back;
      return difference * difference;
    };
  });
  std::vector<Moments> moments(size);
  for (std::size_t j = 0; j < size; ++j) {
    if (extents[j].is_empty() || extents[j].has_infinity()) continue;
    moments[j] = {means[j] / shrink[j], std::sqrt(squares[j]) / stretch[j] / shrink[j]};
  }
  return moments;
}

std::vector<std::vector<double>> weigh_values(Context& context, const Group& group,
                                              Positions columns, Positions sizes) {
  std::vector<std::size_t> starts(columns.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  const bool weighted = group.weighted();
  const auto add = [&](Sums& sums, std::size_t j, const Strip& strip) {
    for (std::size_t i = 0; i < strip.size; ++i) {
      if (std::isnan(strip.values[i])) continue;
      const std::size_t at = starts[j] + index_in(strip.values[i], sizes[j]);
      weighted ? sums.add(at, strip.weights[i]) : sums.add_one(at);
    }
  };
  const Sums sums = reduce_strips(context, group, columns, Sums(starts.back(), group.size()), add);
  std::vector<std::vector<double>> weights(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t at = starts[j]; at < starts[j + 1]; ++at) {
      weights[j].push_back(group.in_own_units(sums.total(at).high));
    }
  }
  return weights;
}

std::vector<std::size_t> all_positions(std::size_t count) {
  std::vector<std::size_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace kentron::data
