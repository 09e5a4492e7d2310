#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/choices.hpp"
#include "base/context.hpp"
#include "base/random.hpp"
#include "kentron/kentron.hpp"
#include "kentron/quantizer.hpp"
#include "shard/host_survey.hpp"
#include "uses/subspaces.hpp"

namespace kentron {
namespace {

constexpr std::size_t kLeastSample = 6144;
/// Beyond these, more rows lower the error faster than more iterations do.
constexpr std::int64_t kIterations = 18;
/// In multiply-adds for one pass. A fit below this shares poorly among threads, and is over too
/// soon to need an interrupt.
constexpr double kBriefPass = 1e9;

/// One row from each of `count` equal stretches, so that sorted rows are covered evenly too.
std::vector<std::size_t> draw_rows(std::size_t rows, const QuantizerOptions& options) {
  const double wanted =
      std::max<double>(static_cast<double>(options.rows_per_code) * options.n_codes, kLeastSample);
  const std::size_t count = options.rows_per_code == 0 ? rows : std::min<double>(rows, wanted);
  std::vector<std::size_t> drawn(count);
  std::size_t first = 0;
  for (std::size_t i = 0, spare = 0; i < count; ++i) {
    spare += rows;
    const std::size_t length = spare / count;
    spare %= count;
    drawn[i] = first + random_bits(options.seed, i) % length;
    first += length;
  }
  return drawn;
}

uses::Subspace subspace_at(std::size_t index, std::size_t count, std::size_t columns) {
  const std::size_t narrow = columns / count;
  const std::size_t wide_ones = columns % count;
  return {index * narrow + std::min(index, wide_ones), narrow + (index < wide_ones ? 1 : 0)};
}

Fit fit_subspace(const MatrixView& rows, uses::Subspace subspace,
                 const std::vector<std::size_t>& drawn, const QuantizerOptions& wanted,
                 const RunOptions& run) {
  FitOptions options{.k = wanted.n_codes, .effort = wanted.effort, .seed = wanted.seed};
  if (wanted.effort != Effort::best) options.max_iter = kIterations;
  if (subspace.width == rows.columns && drawn.size() == rows.rows) return fit(rows, options, run);
  const OwnedRows part =
      uses::gather(rows, subspace, drawn.size(), [&](std::size_t i) { return drawn[i]; });
  return fit(part.view(), options, run);
}

void check_shape(const MatrixView& rows, const QuantizerOptions& options) {
  uses::require_dense_host_rows(rows);
  if (std::cmp_greater(options.n_subspaces, rows.columns)) {
    throw DataError(fmt::format("n_subspaces is {}, but the number of columns is only {}",
                                options.n_subspaces, rows.columns));
  }
  if (std::cmp_greater(options.n_codes, rows.rows)) {
    throw DataError(fmt::format("n_codes is {}, but the number of rows is only {}", options.n_codes,
                                rows.rows));
  }
}

}  // namespace

void validate(const QuantizerOptions& options) {
  check_at_least("n_codes", options.n_codes, 1);
  check_at_least("n_subspaces", options.n_subspaces, 1);
  check_at_least("rows_per_code", options.rows_per_code, 0);
  validate(FitOptions{.k = options.n_codes});
}

QuantizerFit train_quantizer(const MatrixView& rows, const QuantizerOptions& options,
                             const RunOptions& run) {
  validate(options);
  validate(run);
  check_shape(rows, options);
  Context context(run);
  // Here a NaN is found even outside the sample, and named by its own row and column.
  survey_values(context, rows, 0);
  const std::vector<std::size_t> drawn = draw_rows(rows.rows, options);

  const auto count = static_cast<std::size_t>(options.n_subspaces);
  const double pass = static_cast<double>(drawn.size()) * options.n_codes * rows.columns / count;
  const bool side_by_side = count >= 2 * context.workers() && pass < kBriefPass &&
                            options.effort != Effort::best && run.device == Device::cpu;
  const RunOptions each = side_by_side ? RunOptions{.threads = 1} : run;
  QuantizerFit trained{{std::vector<Matrix>(count), rows.type}};
  std::vector<char> unfilled(count);
  context.for_each_share(count, side_by_side ? 1 : count, [&](const Share& share) {
    for (std::size_t s = share.first; s < share.end(); ++s) {
      Fit found = fit_subspace(rows, subspace_at(s, count, rows.columns), drawn, options, each);
      trained.quantizer.codebooks[s] = std::move(found.model.centers);
      unfilled[s] = std::ranges::count(found.sizes, 0) > 0 ? 1 : 0;
      if (!side_by_side) context.check_interrupt();
    }
  });
  if (const auto short_ones = std::ranges::count(unfilled, 1); short_ones > 0) {
    trained.warnings.push_back(fmt::format(
        "in {} of the {} sub-spaces the training rows have fewer than {} distinct values, so some "
        "codes are never used",
        short_ones, count, options.n_codes));
  }
  return trained;
}

}  // namespace kentron
