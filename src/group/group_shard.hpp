#pragma once

#include "group/workers.hpp"
#include "shard/recenter.hpp"

namespace kentron::group {

/// The medians of rows that the workers hold.
std::vector<double> find_medians(Workers& workers, SiftRows::Of of, Medians& medians,
                                 std::span<const ClusterColumn> wanted);

/// The workers' shards as one. An iteration is one round: centers go out, and tallies come back.
class GroupShard final : public Shard {
 public:
  GroupShard(Context& context, Workers& workers, OpenShard how);

  Survey survey() override { return workers_.ask(ReadSurvey{}); }
  void enter(const Space& space) override;
  void place(const MatrixView& centers) override;
  Matrix centers() override { return centers_; }
  void label() override { workers_.order(Relabel{centers_}); }
  Pass assign() override;
  std::vector<double> recenter() override;
  ExactTotal error() override { return workers_.ask(SumCosts{}); }
  std::vector<RankedRow> top_rows(const Ranking& ranking) override {
    return workers_.ask(RankRows{ranking});
  }
  OwnedRows fetch(std::span<const RankedRow> rows) override;

 private:
  Context& context_;
  Workers& workers_;
  const Space* space_ = nullptr;
  Matrix centers_;
  std::vector<double> tallies_;
  Medians medians_{0, 0};
};

}  // namespace kentron::group
