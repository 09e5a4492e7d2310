#pragma once

#include "space/space.hpp"

namespace kentron {

/// Dense or sparse numbers, whose centers are means. Under the cosine metric, shards hold their
/// rows at unit length and centers are kept there too.
class MeanSpace final : public Space {
 public:
  MeanSpace(Metric metric, const Survey& survey) : Space(metric, survey, survey.columns) {}

  void stand_on(const MatrixView& rows, std::size_t row, Matrix& centers) const override;
  void move_rows(const MatrixView& rows, const double* weights, std::span<const simd::Move> moves,
                 double* tallies) const override;
  bool center(const double* tally, std::span<double> center) const override;
  void blend(std::span<double> center, std::span<const double> other, double share) const override;
  [[nodiscard]] double squared_move(std::span<const double> from,
                                    std::span<const double> to) const override;
  void squared_moves(std::span<const double> from, const Matrix& others,
                     double* squared) const override;

 private:
  [[nodiscard]] double reach_of(const MatrixView& centers) const override;
};

}  // namespace kentron
