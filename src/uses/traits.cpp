#include "uses/traits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/highest.hpp"

namespace kentron::uses {
namespace {

constexpr std::size_t kMostTraits = 4;

Trait trait_of(const ExplainedColumn& column, std::size_t index, std::size_t group,
               std::size_t category) {
  return {index, category, column.averages.clusters.row(group)[category],
          column.averages.overall[category], column.contrast(group, category)};
}

/// The category that the group has most in excess; if all are even, its commonest.
std::size_t leading_category(const ExplainedColumn& column, std::size_t group) {
  const auto merit = [&](std::size_t category) {
    return std::pair(column.contrast(group, category), column.averages.overall[category]);
  };
  std::size_t best = 0;
  for (std::size_t category = 1; category < column.averages.overall.size(); ++category) {
    if (merit(category) > merit(best)) best = category;
  }
  return best;
}

bool are_alike(const Explanation& explanation, const Trait& a, const Trait& b) {
  const ExplainedColumn& first = explanation.columns[a.column];
  const ExplainedColumn& second = explanation.columns[b.column];
  return has_patterns(explanation, first) && has_patterns(explanation, second) &&
         pattern_of(first, a.category) == pattern_of(second, b.category);
}

}  // namespace

bool has_patterns(const Explanation& explanation, const ExplainedColumn& column) {
  // Modes, or the shares in a lone group, agree by chance too easily.
  return !column.averages.is_number() && !column.modes_only && explanation.groups.size() > 1;
}

Pattern pattern_of(const ExplainedColumn& column, std::size_t category) {
  const Matrix& shares = column.averages.clusters;
  Pattern pattern(shares.rows);
  for (std::size_t group = 0; group < shares.rows; ++group) {
    pattern[group] = std::round(std::fmax(shares.row(group)[category], 0) * 1e9);
  }
  return pattern;
}

void add_traits(Explanation& explanation, std::size_t index) {
  ExplainedGroup& group = explanation.groups[index];
  std::vector<Trait> all;
  for (std::size_t j = 0; j < explanation.columns.size(); ++j) {
    const ExplainedColumn& column = explanation.columns[j];
    const Trait trait = trait_of(column, j, index, leading_category(column, index));
    if (!std::isnan(trait.value)) all.push_back(trait);
  }
  constexpr std::size_t kCandidates = 8 * kMostTraits;
  const auto strength = [&](std::size_t i) { return std::abs(all[i].contrast); };
  for (const std::size_t i : data::highest(all.size(), kCandidates, strength)) {
    // A lone group differs in nothing, so its traits are just what it is like.
    const bool is_alone = explanation.groups.size() == 1;
    if (strength(i) < Explanation::kNotable && !is_alone && !group.traits.empty()) break;
    const auto twin = std::ranges::find_if(
        group.traits, [&](const Trait& taken) { return are_alike(explanation, taken, all[i]); });
    if (twin != group.traits.end()) {
      ++twin->alike;
    } else if (group.traits.size() < kMostTraits) {
      group.traits.push_back(all[i]);
    }
  }
  for (std::size_t j = 0; j < explanation.described.size(); ++j) {
    const ExplainedColumn& column = explanation.described[j];
    // An outcome such as yes or no is best compared by the same category in every group.
    const bool is_pair = column.averages.categories.size() == 2;
    const Trait trait = trait_of(
        column, j, index, is_pair ? column.telling_category : leading_category(column, index));
    if (!std::isnan(trait.value)) group.described.push_back(trait);
  }
}

}  // namespace kentron::uses
