#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/tally_layout.hpp"
#include "kentron/options.hpp"
#include "simd/exact.hpp"
#include "space/survey.hpp"

namespace kentron {

/// What the numbers mean: what a center is, what a row adds to its cluster's tally, and the rule
/// from a tally to a center.
///
/// A row's cost is its squared distance to its center, or the distance itself under Manhattan.
class Space {
 public:
  virtual ~Space() = default;

  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] const TallyLayout& layout() const { return layout_; }
  /// None for rows whose centers are plain means.
  [[nodiscard]] virtual std::span<const Feature> features() const { return {}; }
  /// The number of values in a center.
  [[nodiscard]] virtual std::size_t width() const { return survey_.columns; }

  /// Refuses fewer rows than `k`, or rows too small to be told apart by centers of their own size.
  void check_fit(std::int64_t k) const;

  /// Refuses centers that do not go with the rows.
  void check(const MatrixView& centers) const;

  /// Checks a caller's centers. Unless a fit can start from them as they are, it returns them as
  /// `settle` leaves them.
  [[nodiscard]] std::optional<Matrix> admit(const MatrixView& given) const;

  /// Appends the center at which one of `rows` costs least.
  virtual void stand_on(const MatrixView& rows, std::size_t row, Matrix& centers) const = 0;

  /// What each row costs at that center: more than 0 only if it has gaps.
  [[nodiscard]] virtual std::vector<double> least_costs(const MatrixView& rows) const {
    return std::vector<double>(rows.rows);
  }

  /// Carries out `moves` in the tallies of all clusters. `weights` may be null.
  virtual void move_rows(const MatrixView& rows, const double* weights,
                         std::span<const simd::Move> moves, double* tallies) const = 0;

  /// Writes the center of a cluster's tally. False if it has none: no weight, or no direction.
  /// Medians do not add up, so under Manhattan they are in `center` beforehand.
  virtual bool center(const double* tally, std::span<double> center) const = 0;

  /// Rounds a center to the rows' type; under cosine, at unit length. False if it has no direction.
  bool settle(std::span<double> center) const;

  /// Moves `center` a share of the way to `other`.
  virtual void blend(std::span<double> center, std::span<const double> other,
                     double share) const = 0;

  /// No row's distance to a center changes by more than the root of this when the center moves so.
  /// It is positive whenever the center moved at all.
  [[nodiscard]] virtual double squared_move(std::span<const double> from,
                                            std::span<const double> to) const = 0;

  /// `squared_move` from one center to each of `others`.
  virtual void squared_moves(std::span<const double> from, const Matrix& others,
                             double* squared) const {
    for (std::size_t j = 0; j < others.rows; ++j) squared[j] = squared_move(from, others.row(j));
  }

  /// A cost as the square of a length.
  [[nodiscard]] double as_square(double cost) const {
    return metric_ == Metric::manhattan ? cost * cost : cost;
  }

  /// The objective, from a sum of costs.
  [[nodiscard]] double error(double cost) const;

  /// The distance that users see.
  [[nodiscard]] double distance(double cost) const;

  /// Called when rows that differ could not be told apart: refuses them if underflow is why.
  void check_resolution() const;

 protected:
  /// A tally sums `summed` columns.
  Space(Metric metric, const Survey& survey, std::size_t summed);

  /// The greatest magnitude that centers bring to a distance. It refuses those that are not sound.
  [[nodiscard]] virtual double reach_of(const MatrixView& centers) const = 0;

 private:
  Metric metric_;
  Survey survey_;
  TallyLayout layout_;
};

/// The space of these rows. It refuses data whose squares would leave float64.
std::unique_ptr<Space> make_space(Metric metric, std::span<const Feature> features,
                                  const Survey& survey);

}  // namespace kentron
