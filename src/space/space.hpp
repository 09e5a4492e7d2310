#pragma once

#include <optional>
#include <span>

#include "base/tally_layout.hpp"
#include "kentron/options.hpp"
#include "space/survey.hpp"

namespace kentron {

/// What the numbers mean: the layout of a cluster's tally, and the rule from a tally to a center.
/// Under the cosine metric, shards hold their rows at unit length and centers are kept there too.
class Space {
 public:
  /// Refuses data whose squares would leave float64.
  Space(Metric metric, const Survey& survey);

  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] const TallyLayout& layout() const { return layout_; }

  /// Refuses rows that are too small to be told apart by centers of their own size.
  void check_fit() const;

  /// Refuses centers that do not go with the rows.
  void check(const MatrixView& centers) const;

  /// Checks a caller's centers. Unless a fit can start from them as they are, it returns them at
  /// unit length or rounded to the rows' type.
  [[nodiscard]] std::optional<Matrix> admit(const MatrixView& given) const;

  /// Writes the center of a cluster's tally. False if it has none: no weight, or no direction.
  bool center(const double* tally, std::span<double> center) const;

  /// The objective, from a sum of squared distances.
  [[nodiscard]] double error(double squared) const;

  /// The distance that users see.
  [[nodiscard]] double distance(double squared) const;

  /// Called when rows that differ could not be told apart: refuses them if underflow is why.
  void check_resolution() const;

 private:
  Metric metric_;
  Survey survey_;
  TallyLayout layout_;
};

/// Throws the DataError for a row that is not finite or, failing that, has no direction.
[[noreturn]] void refuse_row(const MatrixView& view, std::size_t index);

/// The squared length of a center's move: positive whenever it moved at all.
double squared_move(std::span<const double> from, std::span<const double> to);

}  // namespace kentron
