#include "fit/stand_in.hpp"

#include <algorithm>
#include <cmath>

#include "fit/sample.hpp"

namespace kentron {
namespace {

/// Brings the weights below 1, where no data is too large for them, and rounds them to a few bits,
/// which make short exact sums.
void tame(std::vector<double>& weights) {
  const int top = std::ilogb(*std::ranges::max_element(weights)) + 1;
  for (double& weight : weights) {
    int exponent = 0;
    const double fraction = std::frexp(weight, &exponent);
    weight = std::ldexp(std::round(fraction * 256) / 256, std::max(exponent - top, -200));
  }
}

}  // namespace

StandIn::StandIn(Context& context, Shard& source, const Seeds& seeds, std::size_t count,
                 Random& random)
    : whole(seeds.space->survey().rows <= count) {
  whole ? take_all(source, seeds.space->survey())
        : take_sample(context, source, seeds, count, random);
  open(context, *seeds.space);
}

void StandIn::take_all(Shard& source, const Survey& survey) {
  std::vector<RankedRow> all(survey.rows);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].index = i;
  if (survey.weighted) {
    all = source.top_rows({Ranking::By::weight, survey.rows});
    std::ranges::sort(all, {}, &RankedRow::index);
    for (const RankedRow& row : all) weights.push_back(row.weight);
  }
  rows = source.fetch(all);
}

void StandIn::take_sample(Context& context, Shard& source, const Seeds& seeds, std::size_t count,
                          Random& random) {
  source.place(seeds.centers.view());
  std::vector<double> unclaimed = source.assign().weights;
  const Sample heavy(source, Ranking::By::weight, count / 2, random);
  const Sample costly(source, Ranking::By::cost, count / 2, random);
  std::vector<RankedRow> drawn = seeds.rows;
  drawn.insert(drawn.end(), heavy.rows.begin(), heavy.rows.end());
  drawn.insert(drawn.end(), costly.rows.begin(), costly.rows.end());
  std::ranges::sort(drawn, {}, &RankedRow::index);
  const auto same_row = [](const RankedRow& a, const RankedRow& b) { return a.index == b.index; };
  drawn.erase(std::unique(drawn.begin(), drawn.end(), same_row), drawn.end());
  rows = source.fetch(drawn);

  open(context, *seeds.space);
  shard->place(seeds.centers.view());
  shard->label();
  const Labels& labels = shard->labels().vector();
  const std::vector<double> costs = shard->costs();
  const std::vector<double> least = space->least_costs(rows.view());
  // A row stands for itself, and shares the rest of its cluster by the odds against drawing it.
  std::vector<double> claims(drawn.size());
  std::vector<double> claimed(seeds.size());
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const double weight = drawn[i].weight;
    const double missed =
        (1 - heavy.chance(weight)) * (1 - costly.chance(weight * (costs[i] - least[i])));
    claimed[labels[i]] += claims[i] = weight * missed / std::max(1 - missed, 1e-12);
    unclaimed[labels[i]] -= weight;
  }
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const double share = claims[i] > 0 ? claims[i] / claimed[labels[i]] : 0;
    weights.push_back(drawn[i].weight + share * std::max(unclaimed[labels[i]], 0.0));
  }
  tame(weights);
}

void StandIn::open(Context& context, const Space& like) {
  static_cast<ReadyShard&>(*this) = open_fetched(context, rows.view(), weights, like);
}

}  // namespace kentron
