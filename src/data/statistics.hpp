#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "base/two_double.hpp"
#include "data/rows.hpp"

// Weighted statistics of columns. No bit depends on the order of the rows or on the threads.

namespace kentron::data {

using Positions = std::span<const std::size_t>;

/// All the rows of a matrix, or some.
class Group {
 public:
  /// `weights` has one for each row of the matrix, or none.
  explicit Group(const MatrixView& cells, std::span<const double> weights = {},
                 std::optional<Positions> members = {});

  [[nodiscard]] const MatrixView& cells() const { return cells_; }
  [[nodiscard]] bool weighted() const { return !weights_.empty(); }
  [[nodiscard]] std::size_t size() const { return members_ ? members_->size() : cells_.rows; }
  [[nodiscard]] std::size_t row(std::size_t i) const { return members_ ? (*members_)[i] : i; }
  /// Scaled by a power of two, so that none is above 1.
  [[nodiscard]] double weight(std::size_t i) const {
    return weighted() ? weights_[row(i)] * lighten_ : 1;
  }
  [[nodiscard]] double in_own_units(double weight) const { return weight / lighten_; }
  [[nodiscard]] double total_weight() const;

 private:
  MatrixView cells_;
  std::span<const double> weights_;
  std::optional<Positions> members_;
  double lighten_ = 1;
};

/// One column. Only `gaps` counts the rows without weight.
struct Extent {
  [[nodiscard]] bool is_empty() const { return least > most; }
  [[nodiscard]] bool has_infinity() const {
    return !is_empty() && (std::isinf(least) || std::isinf(most));
  }

  std::size_t gaps = 0;
  /// The weights of the gaps and of the other cells, as `Group::weight` measures.
  double missing = 0;
  TwoDouble present;
  double least = 0;
  double most = 0;
  /// Whether every value is 0 or 1.
  bool is_flag = false;
};

std::vector<Extent> measure_extents(Context& context, const Group& group, Positions columns);

/// NaN for an empty column.
struct Moments {
  double mean = kGap;
  /// That of the population.
  double deviation = kGap;
};

/// `extents` are those of the same columns.
std::vector<Moments> measure_moments(Context& context, const Group& group, Positions columns,
                                     std::span<const Extent> extents);

/// For columns of indices, the weight of each index. `sizes` says how many each column may hold.
std::vector<std::vector<double>> weigh_values(Context& context, const Group& group,
                                              Positions columns, Positions sizes);

/// 0, 1, 2 and so on.
std::vector<std::size_t> all_positions(std::size_t count);

}  // namespace kentron::data
