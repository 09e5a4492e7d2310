#include "fit/separation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "shard/pool.hpp"
#include "shard/scanner.hpp"
#include "simd/distances.hpp"
#include "simd/exact.hpp"

namespace kentron {
namespace {

constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kBatch = 128;
/// Fewer rows of a cluster show no shape.
constexpr std::size_t kLeastRows = 10;
constexpr double kValley = 0.25;
constexpr double kFar = std::numeric_limits<double>::infinity();

/// Of any kind of rows.
void ask_pool(Context& context, const MatrixView& rows, const Space& space, Matrix& distances) {
  const auto pool = make_pool(context, rows, space);
  const std::vector<double> no_limits(rows.rows, kFar);
  for (std::size_t first = 0; first < rows.rows; first += kBatch) {
    std::vector<std::int32_t> some(std::min(kBatch, rows.rows - first));
    std::iota(some.begin(), some.end(), first);
    const Pool::Neighbors neighbors = pool->nearer(some, no_limits);
    for (std::size_t i = 0; i < some.size(); ++i) {
      for (const auto [row, cost] : neighbors[i])
        distances.row(first + i)[row] = space.distance(cost);
    }
  }
}

/// The same for dense rows, where the pool's filter could rule out nothing. Each pair is taken
/// once.
void measure_pairs(Context& context, const MatrixView& rows, Metric metric, Matrix& distances) {
  constexpr std::size_t kTile = 32;
  const std::size_t count = rows.rows;
  const Matrix centers = widened(rows);
  const simd::DistanceTable table{distances.values.data(), ElementType::float64, count, metric};
  context.for_each_share(count, kTile, [&](const Share& share) {
    const std::array<std::int32_t, kTile> zeros{};
    std::array<double, kTile> costs{};
    for (std::size_t i = 0; i < share.end(); ++i) {
      simd::own_distances(rows.slice(share.first, share.count), centers.row(i).data(), zeros.data(),
                          costs.data());
      simd::write_distances({costs.data(), 1, share.count}, kTile, table.from(i, share.first));
      for (std::size_t j = share.first; j < share.end() && i < share.first; ++j)
        distances.row(j)[i] = distances.row(i)[j];
    }
  });
}

}  // namespace

Separation::Separation(Context& context, Shard& shard, const Space& space, Random& random)
    : sample_(shard, Ranking::By::weight, kSampleRows, random),
      rows_(shard.fetch(sample_.rows)),
      own_(open_fetched(context, rows_.view(), {}, space)),
      distances_(sample_.rows.size(), sample_.rows.size()) {
  for (const RankedRow& row : sample_.rows)
    weights_.push_back(std::max(row.weight, sample_.threshold));
  Scanner::serves(space) ? ask_pool(context, rows_.view(), space, distances_)
                         : measure_pairs(context, rows_.view(), space.metric(), distances_);
}

Separation::Groups Separation::groups(const Matrix& centers, bool squared) const {
  own_.shard->place(centers.view());
  own_.shard->label();
  const Labels& labels = own_.shard->labels().vector();
  const std::size_t k = centers.rows;
  const std::size_t count = weights_.size();
  Groups found{{}, std::vector<std::size_t>(k), std::vector<double>(k), Matrix(k, count)};
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t own = found.labels.emplace_back(labels[i]);
    const std::span<double> sums = found.means.row(own);
    const double weight = weights_[i];
    if (squared) {
      std::ranges::transform(sums, distances_.row(i), sums.begin(), [=](double sum, double apart) {
        return sum + weight * apart * apart;
      });
    } else {
      simd::add_row(distances_.view(), i, weight, sums);
    }
    found.weights[own] += weight;
    ++found.sizes[own];
  }
  for (std::size_t j = 0; j < k; ++j) {
    for (std::size_t i = 0; i < count; ++i) {
      const double others = found.weights[j] - (found.labels[i] == j ? weights_[i] : 0);
      double& mean = found.means.row(j)[i];
      mean = others > 0 ? mean / others : kFar;
    }
  }
  return found;
}

double Separation::silhouette(const Matrix& centers) const {
  const std::size_t k = centers.rows;
  const Groups found = groups(centers, false);
  double total = 0;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const double within = found.means.row(found.labels[i])[i];
    double beyond = kFar;
    for (std::size_t j = 0; j < k; ++j) {
      if (j != found.labels[i]) beyond = std::min(beyond, found.means.row(j)[i]);
    }
    const double greater = std::max(within, beyond);
    if (greater > 0 && greater < kFar) total += weights_[i] * (beyond - within) / greater;
  }
  return total / std::accumulate(weights_.begin(), weights_.end(), 0.0);
}

std::size_t Separation::clusters_apart(const Matrix& centers) const {
  const std::size_t k = centers.rows;
  const Groups found = groups(centers, true);
  // A mean squared distance to a cluster's rows is that to its center, plus its spread. So the
  // difference of two is linear along the line between the centers.
  const auto lead = [&](std::size_t i, std::size_t j) {
    return found.means.row(j)[i] - found.means.row(found.labels[i])[i];
  };
  Matrix usual_leads(k, k);
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const std::size_t own = found.labels[i];
    for (std::size_t j = 0; j < k; ++j)
      usual_leads.row(own)[j] += lead(i, j) * weights_[i] / found.weights[own];
  }
  // The weight in the third of the way to a center that lies at the border, and in a band as wide
  // around the center.
  struct Side {
    double border = 0;
    double middle = 0;
  };
  std::vector<Side> inside(k);
  std::vector<Side> outside(k);
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const std::size_t own = found.labels[i];
    std::pair nearest(kFar, own);
    for (std::size_t j = 0; j < k && found.sizes[own] >= kLeastRows; ++j) {
      const double half = (usual_leads.row(own)[j] + usual_leads.row(j)[own]) / 2;
      const double way = 1 + (lead(i, j) - usual_leads.row(own)[j]) / half;
      if (j != own && found.sizes[j] >= kLeastRows && half > 0)
        nearest = std::min(nearest, {way, j});
    }
    for (Side* side : {&inside[own], &outside[nearest.second]}) {
      if (nearest.first < 1.0 / 3) side->border += weights_[i];
      if (std::abs(nearest.first - 1) < 1.0 / 3) side->middle += weights_[i] / 2;
    }
  }
  std::size_t apart = 0;
  for (std::size_t j = 0; j < k; ++j) {
    const bool valley = inside[j].border < kValley * inside[j].middle &&
                        outside[j].border <= kValley * outside[j].middle;
    apart += valley ? 1 : 0;
  }
  return apart;
}

}  // namespace kentron
