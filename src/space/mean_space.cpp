#include "space/mean_space.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/buffer.hpp"
#include "kentron/errors.hpp"

namespace kentron {

void MeanSpace::stand_on(const MatrixView& rows, std::size_t row, Matrix& centers) const {
  append_row(centers, rows, row);
}

void MeanSpace::move_rows(const MatrixView& rows, const double* weights,
                          std::span<const simd::Move> moves, double* tallies) const {
  if (!rows.sparse()) return simd::move_rows(layout(), rows, weights, moves, tallies);
  with_values(rows, [&](const auto* values) {
    simd::move_cells(layout(), weights, moves, tallies, [&](std::size_t row, const auto& add) {
      for (auto at = rows.row_starts[row]; at < rows.row_starts[row + 1]; ++at) {
        add(rows.indices[at], values[at]);
      }
    });
  });
}

bool MeanSpace::center(const double* tally, std::span<double> center) const {
  if (layout().weight(tally).high == 0) return false;
  simd::mean(layout(), tally, survey().type, center.data());
  return metric() == Metric::euclidean || settle(center);
}

void MeanSpace::blend(std::span<double> center, std::span<const double> other, double share) const {
  std::vector<double> blended(center.size());
  for (std::size_t j = 0; j < center.size(); ++j) {
    blended[j] = center[j] + share * (other[j] - center[j]);
  }
  if (settle(blended)) std::ranges::copy(blended, center.begin());
}

double MeanSpace::squared_move(std::span<const double> from, std::span<const double> to) const {
  const std::int32_t only = 0;
  double squared = 0;
  simd::own_distances({from.data(), 1, from.size()}, to.data(), &only, &squared);
  const bool underflow = squared == 0 && !std::ranges::equal(from, to);
  return underflow ? std::numeric_limits<double>::denorm_min() : squared;
}

void MeanSpace::squared_moves(std::span<const double> from, const Matrix& others,
                              double* squared) const {
  simd::own_distances(others.view(), from.data(), Labels(others.rows).data(), squared);
}

double MeanSpace::reach_of(const MatrixView& centers) const {
  const Magnitudes sizes = simd::magnitudes(centers);
  if (!sizes.finite()) throw DataError("the centers contain NaN or infinity");
  return sizes.largest;
}

}  // namespace kentron
