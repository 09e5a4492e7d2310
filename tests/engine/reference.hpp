#pragma once

// K-means as the documentation defines it, written plainly and sharing no code with the engine.

#include <span>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::reference {

/// A sum of doubles without error, as Shewchuk's list of parts that do not overlap.
class Sum {
 public:
  void add(double term);
  void add_product(double a, double b);

  /// The double nearest to this over `divisor`, which is positive.
  [[nodiscard]] double over(const Sum& divisor) const;
  [[nodiscard]] double value() const;
  [[nodiscard]] bool zero() const { return parts_.empty(); }

 private:
  std::vector<double> parts_;
};

Matrix to_matrix(const MatrixView& rows);

double squared_distance(std::span<const double> a, std::span<const double> b);

/// Equal, or with gaps in the same places.
bool same(std::span<const double> a, std::span<const double> b);

Labels nearest(const Matrix& rows, const Matrix& centers);

/// One run from `options.start`.
Fit fit(const MatrixView& rows, const FitOptions& options);

}  // namespace kentron::reference
