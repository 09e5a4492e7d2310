#pragma once

#include <span>

#include "kentron/kentron.hpp"

namespace kentron {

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

inline Labels nearest(const ModelView& model, const MatrixView& rows, const RunOptions& run = {}) {
  return predict(model, rows, run);
}
inline Labelling nearest_with_error(const ModelView& model, const MatrixView& rows,
                                    std::span<const double> weights = {},
                                    const RunOptions& run = {}) {
  return predict_with_error(model, rows, weights, run);
}

}  // namespace kentron
