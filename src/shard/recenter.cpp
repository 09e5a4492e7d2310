#include "shard/recenter.hpp"

#include <algorithm>
#include <utility>

namespace kentron {
namespace {

/// `centers`, with the medians of the clusters that changed.
Matrix with_medians(const Space& space, std::span<const std::uint8_t> changed,
                    const FindMedians& find_medians, Matrix centers) {
  const std::span<const Feature> features = space.features();
  std::vector<ClusterColumn> wanted;
  std::vector<double*> places;
  for (std::size_t j = 0; j < centers.rows; ++j) {
    double* place = centers.row(j).data();
    for (std::size_t c = 0; c < features.size(); place += features[c++].center_width()) {
      if (changed[j] == 0 || features[c].kind != Feature::Kind::number) continue;
      wanted.push_back({j, c});
      places.push_back(place);
    }
  }
  if (wanted.empty()) return centers;
  const std::vector<double> medians = find_medians(wanted);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = medians[i];
  return centers;
}

}  // namespace

std::vector<double> move_centers(Context& context, const Space& space,
                                 std::span<const double> tallies, std::span<std::uint8_t> changed,
                                 const FindMedians& find_medians, Matrix& centers) {
  const Matrix by_rank = space.metric() == Metric::manhattan
                             ? with_medians(space, changed, find_medians, centers)
                             : Matrix();
  std::vector<double> moves(centers.rows);
  context.parallel(centers.rows, 128 * centers.columns, [&](const Share& share) {
    std::vector<double> center(centers.columns);
    for (std::size_t j = share.first; j < share.end(); ++j) {
      if (std::exchange(changed[j], 0) == 0) continue;
      if (by_rank.rows > 0) std::ranges::copy(by_rank.row(j), center.begin());
      if (!space.center(&tallies[j * space.layout().width()], center)) continue;
      moves[j] = space.squared_move(centers.row(j), center);
      std::ranges::copy(center, centers.row(j).begin());
    }
  });
  return moves;
}

}  // namespace kentron
