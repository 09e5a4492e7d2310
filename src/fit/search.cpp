#include "fit/search.hpp"

#include <utility>

#include "base/integers.hpp"
#include "fit/evolution.hpp"
#include "fit/lloyd.hpp"
#include "fit/seeding.hpp"
#include "fit/ward.hpp"

namespace kentron {

Search::Search(Context& context, Shard& shard, const Seeds& seeds, const FitOptions& options,
               std::int64_t run)
    : context_(context),
      shard_(shard),
      seeds_(seeds),
      run_(run),
      plan_(*seeds.space, seeds.size(), options),
      random_(random_bits(~options.seed, run)) {
  if (plan_.surplus == 0 || plan_.rows == 0) return;
  stand_in_.emplace(context, shard, seeds, plan_.rows, random_);
  if (stand_in_->rows.view().rows > seeds.size())
    moves_.emplace(context, *stand_in_, plan_.precision, random_);
}

Matrix Search::from_seeds() {
  if (plan_.surplus == 0) return seeds_.centers;
  context_.report({Progress::Stage::searching, run_});
  if (!moves_) return one_step_on_all_rows();
  moves_->limit_to(plan_.passes);
  return finish(moves_->start(seeds_.centers, plan_.surplus), plan_.passes);
}

/// With no second try to fall back on, the step is a careful one: in many dimensions, merging
/// misjudges which centers can be spared.
Matrix Search::one_step_on_all_rows() {
  const Space& space = *seeds_.space;
  shard_.place(seeds_.centers.view());
  lloyd(context_, shard_, space, {.max_iter = 3, .run = 0});
  const std::vector<RankedRow> drawn =
      shard_.top_rows({Ranking::By::cost, divide_up(plan_.surplus, 2), random_.bits()});
  const OwnedRows rows = shard_.fetch(drawn);
  Matrix centers = shard_.centers();
  for (std::size_t i = 0; i < drawn.size(); ++i) space.stand_on(rows.view(), i, centers);
  return settle_and_merge(context_, shard_, space, centers, seeds_.size(), 1);
}

Matrix Search::from_more(const Matrix& centers, const std::vector<double>& weights, std::size_t k) {
  Matrix merged = merge_down(context_, *seeds_.space, centers, weights, k);
  if (!moves_ || k == 1) return merged;
  // The start is good already.
  const double end = moves_->passes() + plan_.passes / 2;
  moves_->limit_to(end);
  return finish(moves_->descend(merged), end);
}

Matrix Search::finish(Solution solution, double end) {
  const std::size_t k = solution.centers.rows;
  const double passes = end - moves_->passes();
  moves_->climb(solution, plan_.evolves ? passes / 20 : passes, plan_.patience);
  if (!plan_.evolves) return std::move(solution.centers);
  const auto fresh = [&] {
    const Seeding seeding{.k = k, .trials = 2, .run = 0};
    return moves_->start(
        seed(context_, *stand_in_->shard, *stand_in_->space, seeding, random_).centers, k);
  };
  return evolve(*moves_, std::move(solution), fresh, end, random_).centers;
}

}  // namespace kentron
