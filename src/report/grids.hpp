#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "kentron/classifier.hpp"

// Tables of text, for a terminal or a page.

namespace kentron::report {

struct Grid {
  /// Each row starts with its name, and the first holds the headings.
  std::vector<std::vector<std::string>> rows;
  /// What did not fit, as in "12 more classes"; empty if all did.
  std::string hidden{};
};

/// The scores of the `limit` k that say most: the chosen one, the ends, and the next best.
Grid choice_grid(const KChoice& choice, std::size_t chosen, std::size_t limit);

/// The largest classes down, and the given clusters across.
Grid agreement_grid(const Agreement& agreement, std::span<const std::size_t> clusters,
                    std::size_t most_classes);
/// As in "Agreement with species: adjusted Rand index 0.79 (...)".
std::string agreement_text(const Agreement& agreement);

/// The largest true classes down, and the same as predicted across.
Grid confusion_grid(const ClassifierTest& test, std::size_t most_classes);

}  // namespace kentron::report
