#pragma once

#include <gtest/gtest.h>
#include <hwy/highway.h>
#include <oneapi/tbb/global_control.h>

#include "base/buffer.hpp"
#include "cases.hpp"
#include "in_group.hpp"

namespace kentron::testing {

/// Runs `work` on each Highway target that this machine has.
template <class Work>
void for_each_target(const Work& work) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    work();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Expects the same bits on each target, on several thread counts in little memory and on workers.
inline void expect_each_way(const MatrixView& rows, const FitOptions& options,
                            const Fit& expected) {
  for_each_target([&] { EXPECT_TRUE(same_bits(fit(rows, options), expected)); });
  const tbb::global_control more_than_cores(tbb::global_control::max_allowed_parallelism, 7);
  for (const int threads : {1, 3, 7}) {
    EXPECT_TRUE(same_bits(fit(rows, options, {.threads = threads}), expected))
        << threads << " threads";
  }
  // Nothing fits in the first limit, and some arrays do in the second.
  const std::size_t bytes = stored_values(rows).row_bytes();
  for (const std::size_t memory : {bytes / 4 + 1, bytes + 16 * rows.rows}) {
    EXPECT_TRUE(same_bits(fit(rows, options, {.memory = memory}), expected)) << memory << " bytes";
  }
  if (rows.sparse()) return;
  const Dealing dealing{
      .seed = rows.rows, .runs = {{}, {.threads = 1}, {.memory = bytes}}, .loss = 0.05};
  const Fit spread = fit_in_group(rows, options, dealing);
  EXPECT_TRUE(same_bits(spread, expected)) << "on workers";
  EXPECT_EQ(spread.converged, fit(rows, options).converged);
}

}  // namespace kentron::testing
