#pragma once

#include <gtest/gtest.h>
#include <hwy/highway.h>
#include <oneapi/tbb/global_control.h>

#include "cases.hpp"
#include "shard/cpu_shard.hpp"
#include "two_shards.hpp"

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

/// Expects the same bits on each target, on several thread counts and over two shards.
inline void expect_each_way(const MatrixView& rows, const FitOptions& options,
                            const Fit& expected) {
  for_each_target([&] { EXPECT_TRUE(same_bits(fit(rows, options), expected)); });
  const tbb::global_control more_than_cores(tbb::global_control::max_allowed_parallelism, 7);
  for (const int threads : {1, 3, 7}) {
    EXPECT_TRUE(same_bits(fit(rows, options, {.threads = threads}), expected))
        << threads << " threads";
  }
  // Medians do not merge by tallies.
  if (options.metric == Metric::manhattan) return;
  for (const std::size_t cut : {std::size_t{0}, rows.rows * 2 / 5}) {
    EXPECT_TRUE(same_bits(fit_in_two(rows, options, cut, make_cpu_shard, make_cpu_shard), expected))
        << "cut at " << cut;
  }
}

}  // namespace kentron::testing
