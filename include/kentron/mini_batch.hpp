#pragma once

// Mini-batch k-means: each step labels a few rows, and moves the centers towards them.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron {

struct BatchProgress {
  std::int64_t step = 0;  ///< from 1
  std::int64_t most_steps = 0;
  /// Of the batch before its step, for each unit of weight.
  double error = 0;
  double smoothed_error = 0;
};

struct MiniBatchOptions {
  std::int64_t k = 8;
  /// Euclidean or cosine.
  Metric metric = Metric::euclidean;
  Init init = Init::kmeans_plus_plus;
  /// The number of starts that are drawn from a sample, and refined on it if it is large enough.
  /// The one of least error there is used.
  std::int64_t restarts = 1;
  /// In place of those, starts of k centers each, in host memory.
  std::vector<MatrixView> starts{};
  /// The number of rows in that sample. If it is less than k, there are three batches' worth, or
  /// else 3 k.
  std::int64_t init_size = 0;
  std::int64_t batch_size = 1024;
  /// The batches add up to at most this many times the rows.
  std::int64_t max_iter = 100;
  /// If positive, a fit ends when one step's squared moves add up to at most `tol` times the mean
  /// variance of the sample's columns.
  double tol = 0;
  /// A fit ends after this many steps in a row that bring no new low of the smoothed error.
  std::optional<std::int64_t> max_no_improvement = 10;
  /// A center that has met less than this share of the heaviest one's weight is put to splitting
  /// another cluster.
  double reassignment_ratio = 0.01;
  /// Whether all rows are labelled at the end.
  bool compute_labels = true;
  std::uint64_t seed = 0;
  /// One for each row, in host memory, or none.
  std::span<const double> weights{};
  /// Called on the caller's thread after each step of `fit_mini_batch`.
  std::function<void(const BatchProgress&)> on_step{};
};

/// All that a further step needs.
struct MiniBatchState {
  Model model;
  /// What the centers are rounded to: the type of the first rows.
  ElementType type = ElementType::float64;
  /// For each center, the weight that it stands for.
  std::vector<double> weights{};
  std::int64_t steps = 0;
  /// Rows met since light centers were last looked for.
  std::size_t rows_since_review = 0;
};

struct MiniBatchFit {
  enum class Ending { out_of_steps, small_moves, no_improvement };

  MiniBatchState state;
  /// Without `compute_labels` there are none, and the error is an estimate from the last batches.
  Labels labels{};
  double error = 0;
  /// The number of passes' worth of rows that were begun.
  std::int64_t iterations = 0;
  Ending ending = Ending::out_of_steps;
  /// The number of clusters without weight, which is 0 unless distinct rows have run out.
  std::size_t unfilled = 0;
};

/// Steps on batches drawn by weight. They are taken on the CPU, whatever device holds the rows.
MiniBatchFit fit_mini_batch(const MatrixView& rows, const MiniBatchOptions& options,
                            const RunOptions& run = {});

/// One step with all of `rows`, which leaves each center at the mean of all that it has met.
/// A state without centers first takes its start from them.
MiniBatchFit partial_fit(MiniBatchState state, const MatrixView& rows,
                         const MiniBatchOptions& options, const RunOptions& run = {});

}  // namespace kentron
