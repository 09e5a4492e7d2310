#include "report/grids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "data/highest.hpp"
#include "data/texts.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

using Counts = std::vector<std::vector<std::size_t>>;

constexpr std::size_t kLongestClass = 16;

std::size_t total_of(const std::vector<std::size_t>& counts) {
  return std::reduce(counts.begin(), counts.end());
}

std::vector<std::size_t> largest_classes(const Counts& counts, std::size_t limit) {
  std::vector<std::size_t> totals;
  for (const auto& row : counts) totals.push_back(total_of(row));
  return data::highest_in_order(totals.size(), limit, [&](std::size_t i) { return totals[i]; });
}

void add_counts(Grid& grid, const std::vector<std::string>& classes, const Counts& counts,
                std::span<const std::size_t> down, std::span<const std::size_t> across) {
  for (const std::size_t i : down) {
    grid.rows.push_back({category_text(classes[i], kLongestClass)});
    for (const std::size_t j : across) grid.rows.back().push_back(grouped(counts[i][j]));
  }
  const std::size_t hidden = classes.size() - down.size();
  if (hidden > 0)
    grid.hidden = fmt::format("{} more class{}", grouped(hidden), hidden > 1 ? "es" : "");
}

std::string score_text(double score, int digits) {
  if (std::isnan(score)) return "-";
  if (score >= 1000 && score < 1e12) return grouped(static_cast<std::size_t>(std::round(score)));
  return fmt::format("{:#.{}g}", score, digits);
}

}  // namespace

Grid choice_grid(const KChoice& choice, std::size_t chosen, std::size_t limit) {
  const std::vector<KScore>& scores = choice.scores;
  const auto is_chosen = [&](std::size_t i) { return std::cmp_equal(scores[i].k, chosen); };
  const auto merit = [&](std::size_t i) {
    return std::pair(is_chosen(i) || i == 0 || i + 1 == scores.size(),
                     std::fmax(scores[i].calinski_harabasz, -1));
  };
  Grid grid{{{"k", "error", "Calinski-Harabasz", "silhouette", ""}}};
  for (const std::size_t i : data::highest_in_order(scores.size(), limit, merit)) {
    const KScore& score = scores[i];
    const bool is_alike = std::ranges::count(choice.alike, score.k) > 0;
    const char* remark = is_alike ? "alike" : "";
    grid.rows.push_back(
        {fmt::to_string(score.k), score_text(score.error, 4),
         score_text(score.calinski_harabasz, 4),
         std::isnan(score.silhouette) ? "-" : fmt::format("{:.2f}", score.silhouette),
         is_chosen(i) ? "chosen" : remark});
  }
  if (scores.size() > limit) grid.hidden = fmt::format("{} more k", grouped(scores.size() - limit));
  return grid;
}

Grid agreement_grid(const Agreement& agreement, std::span<const std::size_t> clusters,
                    std::size_t most_classes) {
  Grid grid{{{"cluster"}}};
  for (const std::size_t cluster : clusters) grid.rows[0].push_back(fmt::to_string(cluster));
  add_counts(grid, agreement.classes, agreement.counts,
             largest_classes(agreement.counts, most_classes), clusters);
  const std::size_t all = agreement.counts.empty() ? 0 : agreement.counts[0].size();
  if (all > clusters.size()) {
    grid.hidden +=
        (grid.hidden.empty() ? "" : " and ") + data::counted(all - clusters.size(), "more cluster");
  }
  return grid;
}

std::string agreement_text(const Agreement& agreement) {
  return fmt::format("Agreement with {}: adjusted Rand index {:.3f} (1 is perfect, 0 is chance).",
                     category_text(agreement.name), agreement.adjusted_rand);
}

Grid confusion_grid(const ClassifierTest& test, std::size_t most_classes) {
  const std::vector<std::size_t> down = largest_classes(test.confusion, most_classes);
  std::vector<std::size_t> across = down;
  std::erase_if(across, [&](std::size_t i) { return i >= test.confusion[0].size(); });
  // The headings share the line with the names at the left, which are spelled out.
  const std::size_t longest =
      std::clamp<std::size_t>(72 / (across.size() + 1), 7, kLongestClass + 2) - 2;
  Grid grid{{{"predicted"}}};
  for (const std::size_t j : across)
    grid.rows[0].push_back(category_text(test.classes[j], longest));
  add_counts(grid, test.classes, test.confusion, down, across);
  grid.rows[0].emplace_back("right");
  for (std::size_t line = 0; line < down.size(); ++line) {
    const std::vector<std::size_t>& counts = test.confusion[down[line]];
    const double right = down[line] < counts.size() ? counts[down[line]] : 0;
    grid.rows[line + 1].push_back(total_of(counts) > 0 ? percent(right / total_of(counts)) : "-");
  }
  return grid;
}

}  // namespace kentron::report
