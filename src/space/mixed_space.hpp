#pragma once

#include <vector>

#include "space/features.hpp"
#include "space/space.hpp"

namespace kentron {

/// Rows of numbers, categories and gaps, and any rows under the Manhattan metric.
///
/// A tally sums, for each column, the weight of its present cells and of its gaps, and then the
/// weighted values of a number or the weight of each category.
class MixedSpace final : public Space {
 public:
  MixedSpace(Metric metric, std::vector<Feature> features, const Survey& survey);

  [[nodiscard]] std::span<const Feature> features() const override { return features_; }
  [[nodiscard]] std::size_t width() const override { return width_; }

  void stand_on(const MatrixView& rows, std::size_t row, Matrix& centers) const override;
  [[nodiscard]] std::vector<double> least_costs(const MatrixView& rows) const override;
  void move_rows(const MatrixView& rows, const double* weights, std::span<const simd::Move> moves,
                 double* tallies) const override;
  bool center(const double* tally, std::span<double> center) const override;
  void blend(std::span<double> center, std::span<const double> other, double share) const override;
  [[nodiscard]] double squared_move(std::span<const double> from,
                                    std::span<const double> to) const override;

 private:
  [[nodiscard]] double reach_of(const MatrixView& given) const override;
  [[nodiscard]] double middle_of(const Feature& feature) const;

  std::vector<Feature> features_;
  std::size_t width_ = 0;
};

}  // namespace kentron
