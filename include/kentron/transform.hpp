#pragma once

// Rows against centers that stay where the caller holds them, in either element type.

#include <span>

#include "kentron/kentron.hpp"

namespace kentron {

struct ModelView {
  ModelView(const Model& model)
      : centers(model.centers.view()), metric(model.metric), features(model.features) {}
  ModelView(const MatrixView& held, Metric measure) : centers(held), metric(measure) {}

  MatrixView centers;
  Metric metric;
  std::span<const Feature> features;
};

/// Writes each row's distance to every center, row after row, in the units of
/// `Assessment::distances`. The rows are in host memory, and the CPU does the work.
///
/// A row's bits depend only on the row and the model. They are 0 at a center, and elsewhere agree
/// with the reference distance to about twelve digits, however far the origin is. A distance too
/// large for a float is given as the largest one.
void transform(const ModelView& model, const MatrixView& rows, std::span<double> distances,
               const RunOptions& run = {});
void transform(const ModelView& model, const MatrixView& rows, std::span<float> distances,
               const RunOptions& run = {});

/// The labels of `predict`. For a few rows it is much quicker, since it copies no centers.
Labels nearest(const ModelView& model, const MatrixView& rows, const RunOptions& run = {});

struct Labelling {
  Labels labels;
  /// As `Fit::error`. For sparse rows it may differ from that of `assess` in the last digits.
  double error = 0;
};

/// `nearest`, with the error.
Labelling nearest_with_error(const ModelView& model, const MatrixView& rows,
                             std::span<const double> weights = {}, const RunOptions& run = {});

}  // namespace kentron
