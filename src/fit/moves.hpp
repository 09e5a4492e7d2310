#pragma once

#include <limits>
#include <optional>

#include "base/random.hpp"
#include "fit/hartigan.hpp"
#include "fit/solution.hpp"
#include "fit/stand_in.hpp"

namespace kentron {

/// The moves of a search for a low error on a stand-in, and the count of their work.
class Moves {
 public:
  /// Iterations end when they gain less than about `precision` of the error.
  Moves(Context& context, StandIn& stand_in, double precision, Random& random);

  /// A solution from rows to start from, with `surplus` more centers merged into them.
  Solution start(const Matrix& seeds, std::size_t surplus);

  /// Runs to a local optimum, unless that is clearly no match for an error of `rival`.
  Solution descend(const Matrix& centers, double rival = std::numeric_limits<double>::infinity());

  /// Lets any number of centers settle, and merges them down to `k`.
  Matrix shrink(const Matrix& centers, std::size_t k, std::int64_t iterations);

  /// Again and again doubles the centers, merges them down, and keeps the regions that gained. It
  /// ends after about `passes` of work, or after at most `patience` fruitless steps in a row.
  void climb(Solution& solution, double passes, std::size_t patience);

  /// Once the work is past this, `descend` cuts its last rounds short.
  void limit_to(double passes) { limit_ = passes; }

  /// The work so far, in passes over the stand-in.
  [[nodiscard]] double passes() const { return passes_; }

 private:
  Pass run(std::int64_t iterations);
  Solution read();
  Matrix grown(const Solution& solution, std::size_t count);

  Context& context_;
  StandIn& stand_in_;
  LocalShard& shard_;
  const Space& space_;
  double precision_;
  Random& random_;
  std::optional<Hartigan> hartigan_;
  double passes_ = 0;
  double limit_ = std::numeric_limits<double>::infinity();
  /// The shift of the centers that gains `precision_`, as the last solution suggests.
  double least_shift_ = 0;
};

}  // namespace kentron
