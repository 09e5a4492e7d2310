#include "data/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "data/local_table.hpp"

namespace kentron::data {

std::vector<double> Statistics::weights() const {
  std::vector<double> weights;
  for (const GroupSize& group : groups()) weights.push_back(static_cast<double>(group.rows));
  if (!groups().front().weighted) return weights;
  const std::vector<Extent> all = extents({&MeasureExtents::kNoColumn, 1});
  for (std::size_t g = 0; g < weights.size(); ++g)
    weights[g] = all[g].present.high / groups()[g].lighten();
  return weights;
}

std::vector<Extent> Statistics::extents(Positions columns) const {
  if (columns.empty()) return {};
  const auto found = table_.ask(MeasureExtents{grouping_, {columns.begin(), columns.end()}});
  std::vector<Extent> extents;
  for (std::size_t g = 0; g < found.size(); ++g) {
    const bool weighted = groups()[g].weighted;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const Range& range = found[g].ranges[j];
      const TwoDouble cells{static_cast<double>(groups()[g].rows) - range.gaps};
      // Adding 0 turns -0 into 0, since which of them is met first is a matter of order.
      extents.push_back({.gaps = static_cast<std::size_t>(range.gaps),
                         .missing = weighted ? found[g].missing.total(j).high : range.gaps,
                         .present = weighted ? found[g].present.total(j) : cells,
                         .least = range.least + 0.0,
                         .most = range.most + 0.0,
                         .is_flag = range.off_flag == 0});
    }
  }
  return extents;
}

std::vector<double> Statistics::averages(const SumTerms& terms,
                                         std::span<const Extent> extents) const {
  const std::vector<Sums> sums = table_.ask(terms);
  const std::size_t width = terms.columns.size();
  std::vector<double> means(extents.size());
  for (std::size_t i = 0; i < means.size(); ++i) {
    if (extents[i].present.high > 0)
      means[i] = quotient(sums[i / width].total(i % width), extents[i].present);
  }
  return means;
}

std::vector<Moments> Statistics::moments(Positions columns, std::span<const Extent> extents) const {
  if (columns.empty()) return {};
  // Values are shrunk to the sums' range, and their differences are stretched back to it.
  SumTerms question{grouping_, {columns.begin(), columns.end()}};
  for (const Extent& extent : extents) {
    const double shrink = shrinking_factor(std::max(-extent.least, extent.most));
    question.terms.push_back(
        {shrink, 0, shrinking_factor(extent.most * shrink - extent.least * shrink)});
  }
  const std::vector<double> means = averages(question, extents);
  for (std::size_t i = 0; i < extents.size(); ++i) {
    SumTerms::Term& term = question.terms[i];
    term.mean =
        std::min(std::max(means[i], extents[i].least * term.shrink), extents[i].most * term.shrink);
  }
  question.squared = true;
  const std::vector<double> squares = averages(question, extents);
  std::vector<Moments> moments(extents.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (extents[i].is_empty() || extents[i].has_infinity()) continue;
    const auto [shrink, mean, stretch] = question.terms[i];
    moments[i] = {mean / shrink, std::sqrt(squares[i]) / stretch / shrink};
  }
  return moments;
}

std::vector<double> Statistics::medians(Positions columns) const {
  std::vector<ClusterColumn> wanted;
  for (std::size_t g = 0; g < groups().size(); ++g) {
    for (const std::size_t column : columns) wanted.push_back({g, column});
  }
  if (wanted.empty()) return {};
  return table_.medians(grouping_.by_cluster ? groups().size() : 0, wanted);
}

std::vector<std::vector<double>> Statistics::value_weights(Positions columns,
                                                           Positions sizes) const {
  if (columns.empty()) return {};
  std::vector<std::size_t> starts(columns.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  const auto sums = table_.ask(WeighValues{grouping_, {columns.begin(), columns.end()}, starts});
  std::vector<std::vector<double>> weights;
  for (std::size_t g = 0; g < sums.size(); ++g) {
    const double lighten = groups()[g].lighten();
    for (std::size_t j = 0; j < columns.size(); ++j) {
      std::vector<double>& own = weights.emplace_back();
      for (std::size_t at = starts[j]; at < starts[j + 1]; ++at)
        own.push_back(sums[g].total(at).high / lighten);
    }
  }
  return weights;
}

std::vector<Extent> measure_extents(Context& context, const MatrixView& cells, Positions columns) {
  LocalTable table(context, {{}, cells});
  return Statistics(table).extents(columns);
}

std::vector<std::size_t> all_positions(std::size_t count) {
  std::vector<std::size_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace kentron::data
