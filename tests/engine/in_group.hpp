#pragma once

#include <cstdint>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::testing {

/// How dense rows are dealt out to workers, in partitions of random lengths.
struct Dealing {
  std::uint64_t seed = 0;
  std::size_t partitions = 5;
  /// One for each worker.
  std::vector<RunOptions> runs{2};
  /// The chance that a worker is lost and made anew before a request.
  double loss = 0;
};

/// `fit`, by workers that know each other only through the bytes that a cluster would carry.
Fit fit_in_group(const MatrixView& rows, const FitOptions& options, const Dealing& dealing);

}  // namespace kentron::testing
