#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "base/labelled_rows.hpp"
#include "simd/exact.hpp"

namespace kentron {

/// Keeps rows labelled with their nearest centers as those move.
class Labeler {
 public:
  /// Told of each block as soon as it is labelled, with its changes of label.
  using OnBlock =
      std::function<void(const RowRun&, std::size_t worker, std::span<const simd::Move>)>;

  virtual ~Labeler() = default;

  /// Starts afresh with `centers`, which are used in place.
  virtual void reset(const Matrix& centers) = 0;
  /// Whether the centers may move to these with no `reset`.
  [[nodiscard]] virtual bool can_follow(const Matrix& centers) const = 0;
  /// Notes the squared lengths of the centers' moves.
  virtual void follow(std::span<const double> squared_moves) = 0;

  /// False, with labels missing, if it met a value beyond the range that was foreseen.
  virtual bool label(const OnBlock& on_block) = 0;

  /// The reference cost of some rows at their own centers.
  virtual void measure(const RowRun& run, double* costs) const = 0;
};

}  // namespace kentron
