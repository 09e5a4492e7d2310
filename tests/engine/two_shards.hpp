#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "fit/best_run.hpp"
#include "shard/shard.hpp"
#include "sparse_rows.hpp"

namespace kentron::testing {

/// Two shards as one, merged as a cluster of machines would merge them: by centers and tallies.
class TwoShards final : public Shard {
 public:
  using Maker = std::function<std::unique_ptr<Shard>(Context&, const ShardInput&)>;

  TwoShards(Context& context, const ShardInput& all, std::size_t cut, const Maker& left,
            const Maker& right)
      : cut_(cut),
        left_(left(context, part(all, 0, cut))),
        right_(right(context, part(all, cut, all.rows.rows - cut))) {}

  Survey survey() override {
    Survey survey = left_->survey();
    survey.merge(right_->survey());
    return survey;
  }

  void enter(const Space& space) override {
    space_ = &space;
    left_->enter(space);
    right_->enter(space);
  }

  void place(const MatrixView& centers) override {
    left_->place(centers);
    right_->place(centers);
  }

  Matrix centers() override { return left_->centers(); }

  void label() override {
    left_->label();
    right_->label();
  }

  Pass assign() override {
    const std::size_t moved = left_->assign().moved + right_->assign().moved;
    const TallyLayout& layout = space_->layout();
    const std::vector<double> sums = tallies();
    return Pass::read(moved, layout, &sums[layout.weight_at()], layout.width(), centers().rows);
  }

  std::vector<double> recenter() override {
    const std::vector<double> sums = tallies();
    Matrix moved = centers();
    std::vector<double> moves(moved.rows);
    std::vector<double> center(moved.columns);
    for (std::size_t j = 0; j < moved.rows; ++j) {
      if (!space_->center(&sums[j * space_->layout().width()], center)) continue;
      moves[j] = space_->squared_move(moved.row(j), center);
      std::ranges::copy(center, moved.row(j).begin());
    }
    place(moved.view());
    return moves;
  }

  std::vector<double> tallies() override {
    std::vector<double> sums = left_->tallies();
    std::ranges::transform(sums, right_->tallies(), sums.begin(), std::plus());
    return sums;
  }

  ExactTotal error() override {
    ExactTotal total = left_->error();
    total.merge(right_->error());
    return total;
  }

  std::vector<double> costs() override { return joined(left_->costs(), right_->costs()); }

  std::vector<RankedRow> top_rows(const Ranking& ranking) override {
    auto top = joined(left_->top_rows(ranking), right_->top_rows(ranking));
    keep_top(top, ranking.count);
    std::sort(top.begin(), top.end());
    return top;
  }

  Labels take_labels() override { return joined(left_->take_labels(), right_->take_labels()); }

  OwnedRows fetch(std::span<const RankedRow> rows) override {
    Matrix dense(0, space_->survey().columns);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      append_row(dense, (rows[i].index < cut_ ? left_ : right_)->fetch(rows.subspan(i, 1)).view(),
                 0);
    }
    OwnedRows all(space_->survey().type, dense.rows, dense.columns);
    with_values(all.view(), [&]<class T>(const T*) {
      std::ranges::copy(dense.values, static_cast<T*>(all.row(0)));
    });
    return space_->survey().sparse ? to_sparse(all.view()) : std::move(all);
  }

 private:
  static ShardInput part(ShardInput input, std::size_t first, std::size_t count) {
    input.rows = input.rows.slice(first, count);
    if (!input.weights.empty()) input.weights = input.weights.subspan(first, count);
    input.first_row = first;
    return input;
  }

  template <class T>
  static std::vector<T> joined(std::vector<T> left, const std::vector<T>& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
  }

  std::size_t cut_;
  std::unique_ptr<Shard> left_;
  std::unique_ptr<Shard> right_;
  const Space* space_ = nullptr;
};

/// `fit`, with the rows before `cut` in one shard and the others in another.
inline Fit fit_in_two(const MatrixView& rows, const FitOptions& options, std::size_t cut,
                      const TwoShards::Maker& left, const TwoShards::Maker& right) {
  const RunOptions run;
  Context context(run);
  TwoShards shard(context, {rows, options.weights, options.metric, options.features}, cut, left,
                  right);
  const auto space = make_space(options.metric, options.features, shard.survey());
  shard.enter(*space);
  return best_run(context, shard, *space, options);
}

}  // namespace kentron::testing
