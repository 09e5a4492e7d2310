// The bounds themselves, on every pair: a fit would notice a wrong one only near a tie.

#include <gtest/gtest.h>

#include <cmath>

#include "each_way.hpp"
#include "reference.hpp"
#include "shard/projection.hpp"
#include "simd/sweep.hpp"

namespace kentron::testing {
namespace {

constexpr std::size_t kRows = 64;

/// Rows that serve as centers too, with their true distances in the filter's units.
struct Scene {
  Scene(Kind kind, std::size_t columns, ElementType type, bool narrow)
      : input({.kind = kind, .rows = kRows, .columns = columns, .k = 5, .type = type}),
        rows(reference::to_matrix(input.rows())),
        filter(context, input.rows(), simd::magnitudes(input.rows()).largest, narrow),
        packed(filter.packing, kRows),
        coarse(simd::pack(input.rows(), filter.frame, packed.view())) {}

  [[nodiscard]] double distance(std::size_t i, std::size_t j) const {
    return std::sqrt(reference::squared_distance(rows.row(i), rows.row(j))) * filter.frame.scale;
  }

  RunOptions run;
  Context context{run};
  Input input;
  Matrix rows;
  Filter filter;
  PackedRows packed;
  float coarse;
};

/// The score of each row against row `j`, by the sweep and by the pair kernel.
std::vector<float> scores_against(const simd::Packed& packed, std::int32_t j) {
  std::vector<float> scores(2 * kRows);
  std::vector<float> unused(2 * kRows);
  std::vector<std::int32_t> center(kRows);
  const Buffer<float> panel(simd::panel_size(packed));
  const std::vector<std::int32_t> only(simd::kTileCenters, j);
  simd::nearest_two({packed, all_rows(kRows), packed, only, panel.data()},
                    {scores.data(), unused.data(), center.data(), &unused[kRows]}, false);
  std::vector<simd::Pair> pairs;
  for (std::uint32_t i = 0; i < kRows; ++i) pairs.push_back({i, j});
  simd::pair_scores(packed, packed, pairs, true, &scores[kRows]);
  return scores;
}

template <class Check>
void for_each_scene(std::initializer_list<std::size_t> widths, bool narrow, const Check& check) {
  for_each_target([&] {
    for (int kind = 0; kind < kKinds; ++kind) {
      for (const std::size_t columns : widths) {
        SCOPED_TRACE(::testing::Message() << "kind " << kind << ", columns " << columns);
        const auto type = columns % 2 == 0 ? ElementType::float32 : ElementType::float64;
        Scene scene(static_cast<Kind>(kind), columns, type, narrow);
        check(scene);
      }
    }
  });
}

void expect_bounds(const Scene& scene) {
  const Slack slack = scene.filter.slack.with_coarse(scene.coarse);
  std::size_t wrong = 0;
  for (std::int32_t j = 0; j < static_cast<std::int32_t>(kRows); ++j) {
    const std::vector<float> scores = scores_against(scene.packed.view(), j);
    for (std::size_t at = 0; at < scores.size(); ++at) {
      const double distance = scene.distance(at % kRows, j);
      const float norm = scene.packed.view().norm(at % kRows);
      const bool holds = slack.lower(scores[at], norm) <= distance &&
                         slack.upper(scores[at], norm) >= distance &&
                         slack.limit(static_cast<float>(distance), norm) >= scores[at];
      wrong += holds ? 0 : 1;
    }
  }
  EXPECT_EQ(wrong, 0);
}

TEST(Filter, FloatScoresBoundTheDistance) { for_each_scene({1, 2, 5, 40}, false, expect_bounds); }

TEST(Filter, NarrowScoresBoundTheDistance) {
  for_each_scene({1, 2, 7, 64, 65, 300, 3001}, true, expect_bounds);
}

TEST(Filter, TiltedScoresBoundTheDistance) {
  for_each_scene({65, 300, 3001}, true, [](const Scene& scene) {
    const Slack& slack = scene.filter.tilted_slack;
    simd::Packed packed = scene.packed.view();
    packed.tilted_by = packed.tilt();
    std::size_t wrong = 0;
    for (std::int32_t j = 0; j < static_cast<std::int32_t>(kRows); ++j) {
      const std::vector<float> scores = scores_against(packed, j);
      for (std::size_t at = 0; at < scores.size(); ++at) {
        const std::size_t i = at % kRows;
        const float raised = scores[at] + 4 * packed.tilt() * packed.step(i) * packed.step(j);
        const bool holds = slack.lower(scores[at], packed.norm(i)) <= scene.distance(i, j) &&
                           slack.upper(raised, packed.norm(i)) >= scene.distance(i, j);
        wrong += holds ? 0 : 1;
      }
    }
    EXPECT_EQ(wrong, 0);
  });
}

TEST(Filter, SketchesNeverRuleOutANearRow) {
  for_each_scene({13, 60}, true, [](Scene& scene) {
    const OwnedRows axes =
        principal_axes(scene.context, scene.input.rows(), scene.filter.frame, 11, 2);
    const Projection projection(scene.context, axes.view(), 12, scene.filter);
    const PackedRows sketches(projection.packing(), kRows);
    projection.sketch(scene.packed.view(), kRows, sketches.view());
    std::size_t wrong = 0;
    for (std::int32_t j = 0; j < static_cast<std::int32_t>(kRows); ++j) {
      const std::vector<float> scores = scores_against(sketches.view(), j);
      for (std::size_t i = 0; i < kRows; ++i) {
        const auto distance = static_cast<float>(scene.distance(i, j));
        wrong +=
            scores[i] <= projection.slack(scene.coarse).limit(distance, scene.packed.view().norm(i))
                ? 0
                : 1;
      }
    }
    EXPECT_EQ(wrong, 0);
  });
}

}  // namespace
}  // namespace kentron::testing
