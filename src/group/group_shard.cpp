#include "group/group_shard.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kentron::group {

std::vector<double> find_medians(Workers& workers, SiftRows::Of of, Medians& medians,
                                 std::span<const ClusterColumn> wanted) {
  const std::size_t reply_bytes =
      std::min<std::size_t>(wanted.size(), 1024) * 1024 * sizeof(double);
  const auto pass = [&](const Sifting& sifting) { return workers.ask(SiftRows{of, sifting}); };
  return medians.by_passes(pass, reply_bytes, wanted);
}

GroupShard::GroupShard(Context& context, Workers& workers, OpenShard how)
    : context_(context), workers_(workers) {
  workers.order(std::move(how));
}

void GroupShard::enter(const Space& space) {
  space_ = &space;
  workers_.order(EnterSpace{space.survey()});
}

void GroupShard::place(const MatrixView& centers) {
  if (centers.rows != centers_.rows) medians_ = {centers.rows, space_->survey().columns};
  centers_ = widened(centers);
}

Pass GroupShard::assign() {
  workers_.order(Relabel{centers_, true});
  auto [moved, tallies] = workers_.ask(ReadTallies{});
  tallies_ = std::move(tallies);
  const TallyLayout& layout = space_->layout();
  return Pass::read(moved, layout, &tallies_[layout.weight_at()], layout.width(), centers_.rows);
}

std::vector<double> GroupShard::recenter() {
  std::vector<std::uint8_t> changed(centers_.rows, 1);
  const auto medians = [&](std::span<const ClusterColumn> wanted) {
    return find_medians(workers_, SiftRows::Of::shard, medians_, wanted);
  };
  return move_centers(context_, *space_, tallies_, changed, medians, centers_);
}

OwnedRows GroupShard::fetch(std::span<const RankedRow> rows) {
  OwnedRows fetched(space_->survey().type, rows.size(), space_->survey().columns);
  if (rows.empty()) return fetched;
  FetchRows question;
  for (const RankedRow& row : rows) question.indices.push_back(row.index);
  const auto [places, values] = workers_.ask(question);
  const std::size_t row_bytes = fetched.view().row_bytes();
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::memcpy(fetched.row(places[i]), &values[i * row_bytes], row_bytes);
  }
  return fetched;
}

}  // namespace kentron::group
