#include "data/group_questions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/integers.hpp"
#include "base/members.hpp"
#include "data/rows.hpp"
#include "data/table_part.hpp"

namespace kentron::data {
namespace {

using Positions = std::span<const std::size_t>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// One column of a few rows, padded with gaps that have no weight.
struct Strip {
  static constexpr std::size_t kMostRows = 128;

  [[nodiscard]] std::size_t padded() const { return round_up(size, Sums::kLanes); }

  std::size_t size = 0;
  std::array<double, kMostRows> values{};
  std::array<double, kMostRows> weights{};
};

/// A group's rows in one window: all, or the members.
struct Group {
  [[nodiscard]] std::size_t size() const { return members ? members->size() : run.size(); }

  const RowRun& run;
  const GroupSize& whole;
  std::optional<Positions> members;
};

/// Calls `visit(j, strip)` on the strips of each column `columns[j]` in a share of the group.
template <class Visit>
void for_each_strip(const Group& group, const Share& share, Positions columns, const Visit& visit) {
  const double lighten = group.whole.lighten();
  Strip strip;
  std::array<std::size_t, Strip::kMostRows> starts{};
  for (std::size_t first = share.first; first < share.end(); first += strip.size) {
    strip.size = std::min(Strip::kMostRows, share.end() - first);
    std::fill(strip.values.begin() + strip.size, strip.values.end(), kGap);
    std::fill(strip.weights.begin() + strip.size, strip.weights.end(), 0);
    for (std::size_t i = 0; i < strip.size; ++i) {
      const std::size_t row = group.members ? (*group.members)[first + i] : first + i;
      starts[i] = row * group.run.rows.columns;
      strip.weights[i] = group.whole.weighted ? group.run.weights[row] * lighten : 1;
    }
    for (std::size_t j = 0; j < columns.size(); ++j) {
      with_values(group.run.rows, [&, column = columns[j]](const auto* cells) {
        if (column == MeasureExtents::kNoColumn) {
          std::fill_n(strip.values.begin(), strip.size, 0);
          return;
        }
        for (std::size_t i = 0; i < strip.size; ++i) strip.values[i] = cells[starts[i] + column];
      });
      visit(j, strip);
    }
  }
}

/// For each group g, merges the states `zero(size)` on which `visit(state, g, j, strip)` is called
/// with all its strips.
template <class Zero, class Visit>
auto reduce_strips(const TablePart& part, const Grouping& grouping, Positions columns,
                   const Zero& zero, const Visit& visit) {
  using State = decltype(zero(0));
  constexpr std::size_t kCostOfCell = 16;
  std::vector<State> totals;
  for (const GroupSize& size : grouping.sizes) totals.push_back(zero(size.rows));
  const auto add = [&](std::size_t g, const Group& group) {
    std::vector<std::optional<State>> others(part.context.workers());
    part.context.parallel(group.size(), kCostOfCell * columns.size(), [&](const Share& share) {
      std::optional<State>& other = others[share.worker];
      if (share.worker > 0 && !other) other = zero(group.whole.rows);
      State& state = other ? *other : totals[g];
      for_each_strip(group, share, columns,
                     [&](std::size_t j, const Strip& strip) { visit(state, g, j, strip); });
    });
    for (const auto& other : others) {
      if (other) totals[g].merge(*other);
    }
  };
  const Memory& memory = part.context.memory();
  const std::size_t listed = grouping.by_cluster ? sizeof(std::size_t) : 0;
  part.labelled_cells().for_each_window(
      memory, memory.unless_room(listed, part.cells.size()), [&](const RowRun& run) {
        if (!grouping.by_cluster) return add(0, {run, grouping.sizes[0], {}});
        const Members members(run, totals.size());
        for (std::size_t g = 0; g < totals.size(); part.context.check_interrupt(), ++g)
          add(g, {run, grouping.sizes[g], members.of(g)});
      });
  return totals;
}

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

void add_weighted(Extents& extents, std::size_t j, const Strip& strip) {
  Strip with_weight = strip;
  for (std::size_t i = 0; i < strip.size; ++i) {
    if (strip.weights[i] == 0) with_weight.values[i] = kGap;
  }
  Range range = range_of(with_weight);
  range.gaps = range_of(strip).gaps;
  extents.ranges[j].merge(range);
  const auto of_gap = [&](std::size_t i) {
    return std::isnan(strip.values[i]) ? strip.weights[i] : 0;
  };
  extents.missing.add_all(j, strip.padded(), of_gap);
  extents.present.add_all(j, strip.padded(),
                          [&](std::size_t i) { return strip.weights[i] - of_gap(i); });
}

template <class TermOf>
void add_terms(Sums& sums, std::size_t j, const Strip& strip, const TermOf& term_of) {
  // A gap gives NaN, and so does a term out of range in a row without weight.
  sums.add_all(j, strip.padded(), [&strip, term_of](std::size_t i) {
    const double product = strip.weights[i] * term_of(strip.values[i]);
    return std::isnan(product) ? 0 : product;
  });
}

}  // namespace

CountGroups::Answer CountGroups::answer(const TablePart& part) const {
  const bool weighted = by_weight && !part.weights.empty();
  if (clusters == 0 && !weighted) return {{part.encoded.size()}};
  Answer sizes(std::max<std::size_t>(clusters, 1), {.weighted = weighted});
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const double weight = weighted ? run.weights[i] : 1;
      if (!std::isfinite(weight) || weight < 0) {
        throw RowError(run.index + i, "has a weight that is negative or not finite");
      }
      const std::int32_t label = clusters == 0 ? 0 : run.labels[i];
      if (label >= 0) sizes[label].merge({1, weight});
    }
  });
  return sizes;
}

MeasureExtents::Answer MeasureExtents::answer(const TablePart& part) const {
  const auto zero = [size = columns.size()](std::size_t rows) {
    return Extents{std::vector<Range>(size), {size, rows}, {size, rows}};
  };
  return reduce_strips(part, grouping, columns, zero,
                       [&](Extents& extents, std::size_t g, std::size_t j, const Strip& strip) {
                         grouping.sizes[g].weighted ? add_weighted(extents, j, strip)
                                                    : extents.ranges[j].merge(range_of(strip));
                       });
}

SumTerms::Answer SumTerms::answer(const TablePart& part) const {
  const auto add = [&](Sums& sums, std::size_t g, std::size_t j, const Strip& strip) {
    const Term term = terms[g * columns.size() + j];
    if (!squared) return add_terms(sums, j, strip, [term](double x) { return x * term.shrink; });
    add_terms(sums, j, strip, [term](double value) {
      const double difference = (value * term.shrink - term.mean) * term.stretch;
      return difference * difference;
    });
  };
  return reduce_strips(
      part, grouping, columns, [&](std::size_t rows) { return Sums(columns.size(), rows); }, add);
}

WeighValues::Answer WeighValues::answer(const TablePart& part) const {
  const auto add = [&](Sums& sums, std::size_t g, std::size_t j, const Strip& strip) {
    const bool weighted = grouping.sizes[g].weighted;
    const std::size_t start = starts[j];
    const std::size_t size = starts[j + 1] - start;
    for (std::size_t i = 0; i < strip.size; ++i) {
      if (std::isnan(strip.values[i])) continue;
      const std::size_t at = start + index_in(strip.values[i], size);
      weighted ? sums.add(at, strip.weights[i]) : sums.add_one(at);
    }
  };
  return reduce_strips(
      part, grouping, columns, [&](std::size_t rows) { return Sums(starts.back(), rows); }, add);
}

}  // namespace kentron::data
