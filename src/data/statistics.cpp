#include "data/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/buffer.hpp"
#include "base/exact_total.hpp"
#include "data/sums.hpp"

namespace kentron::data {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Calls `visit(state, values, weight)` with these columns of each row, and merges the states.
template <class State, class Visit>
State reduce_rows(Context& context, const Group& group, Positions columns, const State& zero,
                  const Visit& visit) {
  constexpr std::size_t kCostOfCell = 16;
  const std::size_t width = group.cells().columns;
  std::vector<std::optional<State>> states(context.workers());
  const auto run_share = [&](const Share& share) {
    State& state =
        states[share.worker] ? *states[share.worker] : states[share.worker].emplace(zero);
    std::vector<double> values(columns.size());
    with_values(group.cells(), [&](const auto* cells) {
      for (std::size_t i = share.first; i < share.end(); ++i) {
        const auto* row = cells + group.row(i) * width;
        for (std::size_t j = 0; j < columns.size(); ++j) values[j] = row[columns[j]];
        visit(state, values.data(), group.weight(i));
      }
    });
  };
  context.parallel(columns.empty() ? 0 : group.size(), kCostOfCell * columns.size(), run_share);
  State total = zero;
  for (const auto& state : states) {
    if (state) total.merge(*state);
  }
  return total;
}

/// An array for each figure, so that a row's loops vectorize.
struct Extents {
  Extents(std::size_t columns, std::size_t rows)
      : gaps(columns),
        least(columns, kInfinity),
        most(columns, -kInfinity),
        off_flag(columns),
        missing(columns, rows),
        present(columns, rows) {}

  void add(const double* values, double weight, bool weighted) {
    const std::size_t size = gaps.size();
    for (std::size_t j = 0; j < size; ++j) gaps[j] += std::isnan(values[j]) ? 1.0 : 0.0;
    if (weight == 0) return;
    // A comparison with NaN is false, so that gaps change none of these.
    for (std::size_t j = 0; j < size; ++j) {
      const double value = values[j];
      least[j] = std::min(least[j], value);
      most[j] = std::max(most[j], value);
      off_flag[j] = std::max(off_flag[j], std::abs(value * (value - 1)));
    }
    if (!weighted) return;
    missing.add_each(0, size, [=](std::size_t j) { return std::isnan(values[j]) ? weight : 0; });
    present.add_each(0, size, [=](std::size_t j) { return std::isnan(values[j]) ? 0 : weight; });
  }

  void merge(const Extents& other) {
    for (std::size_t j = 0; j < gaps.size(); ++j) {
      gaps[j] += other.gaps[j];
      least[j] = std::min(least[j], other.least[j]);
      most[j] = std::max(most[j], other.most[j]);
      off_flag[j] = std::max(off_flag[j], other.off_flag[j]);
    }
    missing.merge(other.missing);
    present.merge(other.present);
  }

  std::vector<double> gaps;
  std::vector<double> least;
  std::vector<double> most;
  std::vector<double> off_flag;
  Sums missing;
  Sums present;
};

/// For each column, the weighted mean of `term(column, value)`, which lies from -1 to 1.
template <class Term>
std::vector<double> average(Context& context, const Group& group, Positions columns,
                            std::span<const Extent> extents, const Term& term) {
  const Sums sums = reduce_rows(context, group, columns, Sums(columns.size(), group.size()),
                                [&](Sums& state, const double* values, double weight) {
                                  if (weight == 0) return;
                                  state.add_each(0, columns.size(), [&](std::size_t j) {
                                    const double product = weight * term(j, values[j]);
                                    return std::isnan(product) ? 0 : product;
                                  });
                                });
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
  const Extents all = reduce_rows(context, group, columns, Extents(columns.size(), group.size()),
                                  [weighted](Extents& state, const double* values, double weight) {
                                    state.add(values, weight, weighted);
                                  });
  std::vector<Extent> extents(columns.size());
  for (std::size_t j = 0; j < extents.size(); ++j) {
    const TwoDouble cells{static_cast<double>(group.size()) - all.gaps[j]};
    // Adding 0 turns -0 into 0, since which of them is met first is a matter of order.
    extents[j] = {.gaps = static_cast<std::size_t>(all.gaps[j]),
                  .missing = weighted ? all.missing.total(j).high : all.gaps[j],
                  .present = weighted ? all.present.total(j) : cells,
                  .least = all.least[j] + 0.0,
                  .most = all.most[j] + 0.0,
                  .is_flag = all.off_flag[j] == 0};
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
  std::vector<double> means =
      average(context, group, columns, extents,
              [&](std::size_t j, double value) { return value * shrink[j]; });
  for (std::size_t j = 0; j < size; ++j) {
    means[j] =
        std::min(std::max(means[j], extents[j].least * shrink[j]), extents[j].most * shrink[j]);
  }
  const std::vector<double> squares =
      average(context, group, columns, extents, [&](std::size_t j, double value) {
        const double difference = (value * shrink[j] - means[j]) * stretch[j];
        return difference * difference;
      });
  std::vector<Moments> moments(size);
  for (std::size_t j = 0; j < size; ++j) {
    if (!std::isfinite(extents[j].least) || !std::isfinite(extents[j].most)) continue;
    moments[j] = {means[j] / shrink[j], std::sqrt(squares[j]) / stretch[j] / shrink[j]};
  }
  return moments;
}

std::vector<std::vector<double>> weigh_values(Context& context, const Group& group,
                                              Positions columns, Positions sizes) {
  std::vector<std::size_t> starts(columns.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  const bool weighted = group.weighted();
  const Sums sums = reduce_rows(context, group, columns, Sums(starts.back(), group.size()),
                                [&](Sums& state, const double* values, double weight) {
                                  for (std::size_t j = 0; j < columns.size(); ++j) {
                                    if (std::isnan(values[j])) continue;
                                    const std::size_t at =
                                        starts[j] + index_in(values[j], sizes[j]);
                                    weighted ? state.add(at, weight) : state.add_one(at);
                                  }
                                });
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
