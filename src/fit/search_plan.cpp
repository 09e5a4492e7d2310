#include "fit/search_plan.hpp"

#include <algorithm>

#include "shard/scanner.hpp"

namespace kentron {
namespace {

// Work is in units of about a nanosecond of one core.

/// A short search may spend some work on any data, and that of scoring all rows some times, up to a
/// limit. Reading long rows earns it nothing: a plain fit of those may take only a few passes.
constexpr double kFreeWork = 1.5e7;
constexpr double kFullPasses = 30;
constexpr double kMostWork = 4e8;
constexpr double kMostPasses = 200;
/// Medians take longer than all the rest of a pass.
constexpr double kMostMedianPasses = 80;
constexpr double kLongWork = 3e10;

/// Fewer passes allow no step beyond the first merging.
constexpr double kLeastPasses = 25;
constexpr double kSmallPass = 1e5;
constexpr double kTinyPass = 3e3;
constexpr std::int64_t kLeastIterations = 8;

constexpr double kLeastRows = 1024;
constexpr double kRowsPerCenter = 100;
/// A copy of this many values is too small to matter.
constexpr double kFreeCells = 1 << 23;

}  // namespace

bool searches(const FitOptions& options) {
  return options.effort != Effort::plain && options.max_iter >= kLeastIterations;
}

SearchPlan::SearchPlan(const Space& space, std::size_t k, const FitOptions& options) {
  const Survey& survey = space.survey();
  if (!searches(options) || k == 1) return;
  const auto all_rows = static_cast<double>(survey.rows);
  const auto centers = static_cast<double>(k);
  const auto width = static_cast<double>(space.width());
  const double cells = static_cast<double>(survey.cells) / all_rows;
  const double pair = survey.sparse            ? 0.15 * (cells + 2)
                      : Scanner::serves(space) ? 0.05 * (cells + 2)
                                               : 0.012 * (cells + 6);
  const double scoring = 4 + centers * pair;
  const double row = scoring + 0.6 * cells;
  const double merging = 4 * centers * centers * (1.5 + 0.1 * width);
  // A step of some twenty passes merges once.
  const auto pass = [&](double count) { return count * row + 3 * centers * width + merging / 20; };

  const bool best = options.effort == Effort::best;
  // Few rows in many columns have no regions to improve one by one.
  const double free_work = kFreeWork * std::min(0.6 * all_rows / (cells * cells), 1.0);
  const double allowed = free_work + kFullPasses * all_rows * scoring;
  if (!best && merging > allowed) return;
  surplus = std::min(k, (survey.rows - k + 1) / 2);

  const double affordable = best ? 1e6 / row : std::min(all_rows / 24, 2e5 / row);
  double count = std::max({kLeastRows, kRowsPerCenter * centers, affordable});
  if (all_rows < 1.5 * count) count = all_rows;
  const auto max_iter = static_cast<double>(options.max_iter);
  const bool tiny = pass(count) < kTinyPass;
  const double usual = space.metric() == Metric::manhattan ? kMostMedianPasses : kMostPasses;
  const double most = tiny ? 1.5 * usual : usual;
  passes = best ? std::min(std::max(kLongWork / pass(count), 300.0), 300 * max_iter)
                : std::min({std::min(allowed, kMostWork) / pass(count), most, max_iter});
  const bool large_copy = count * cells > kFreeCells && count > all_rows / 4;
  // Small clusters gain most from the moves of single rows, which need a stand-in.
  const bool small = all_rows < kRowsPerCenter * centers && pass(count) < kSmallPass;
  if (!best && ((passes < kLeastPasses && !small) || large_copy)) return;
  if (passes < kLeastPasses) surplus = std::min(surplus, k / 2);
  rows = static_cast<std::size_t>(count);
  evolves = best && passes > 3000;
  patience = best && !evolves ? 100 : tiny ? 12 : 6;
  precision = best ? 1e-5 : 1e-4;
}

}  // namespace kentron
