#pragma once

// One step of mini-batch k-means.

#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "kentron/mini_batch.hpp"

namespace kentron {

/// Rows in host memory, as their space sees them.
struct Batch {
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }

  /// The error is the sum of the costs.
  [[nodiscard]] Labelling label(const Context& context, const Matrix& centers) const {
    RunOptions run = context.options();
    run.device = Device::cpu;
    return predict_with_error({centers.view(), Metric::euclidean}, rows.view(), weights, run);
  }

  OwnedRows rows;
  /// None if each is 1.
  std::vector<double> weights{};
};

struct Step {
  /// Of the batch, before the centers moved.
  double cost = 0;
  /// The sum of the centers' squared moves, if it was asked for.
  double shift = 0;
};

/// Each cluster's weight. `weights` may be empty.
std::vector<double> weights_by_label(const Labels& labels, std::span<const double> weights,
                                     std::size_t k);

Step take_step(Context& context, const Batch& batch, const MiniBatchOptions& options,
               bool with_shift, MiniBatchState& state);

}  // namespace kentron
