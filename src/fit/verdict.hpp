#pragma once

#include <span>

#include "kentron/kentron.hpp"

namespace kentron {

/// The score of the k to take. `scores` are by rising k.
const KScore& pick(std::span<const KScore> scores, std::int64_t rows);

/// Whether greater k than those tried may well score better.
bool still_rising(std::span<const KScore> scores, const KScore& picked);

/// `apart` counts the clusters of the picked fit that stand apart from all others.
KChoice judge(std::vector<KScore> scores, const KScore& picked, std::span<const std::size_t> sizes,
              std::size_t apart);

}  // namespace kentron
