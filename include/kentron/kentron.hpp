#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kentron/errors.hpp"
#include "kentron/matrix.hpp"
#include "kentron/options.hpp"

namespace kentron {

struct Model {
  /// One row for each cluster. After a fit on float32 data, each value is a float32.
  Matrix centers;
  Metric metric = Metric::euclidean;
  std::vector<Feature> features{};
};

/// A model whose centers stay where the caller holds them, in either element type.
struct ModelView {
  ModelView(const Model& model)
      : centers(model.centers.view()), metric(model.metric), features(model.features) {}
  ModelView(const MatrixView& held, Metric measure) : centers(held), metric(measure) {}

  MatrixView centers;
  Metric metric;
  std::span<const Feature> features;
};

/// A score that has no meaning, as for one cluster, is NaN.
struct KScore {
  std::int64_t k = 0;
  double error = 0;
  /// The variance between the clusters over that within them. The highest is chosen.
  double calinski_harabasz = 0;
  /// From -1 to 1: how much nearer a row is to its own cluster than to the next, over 1,000 rows.
  double silhouette = 0;
};

/// How k was chosen.
struct KChoice {
  /// By rising k.
  std::vector<KScore> scores;
  /// The other k that score about as well as the chosen one.
  std::vector<std::int64_t> alike;
  /// Whether the data shows clear groups.
  bool clear = false;
  /// All that in a sentence.
  std::string verdict;
};

struct Fit {
  Model model;
  /// Each row's nearest center in `model`.
  Labels labels;
  /// The number of rows in each cluster.
  std::vector<std::size_t> sizes;
  /// The weighted sum of the rows' squared distances, their Manhattan distances, or one minus
  /// their cosines.
  double error = 0;
  std::int64_t iterations = 0;
  /// False if `max_iter` ended the run.
  bool converged = false;
  std::vector<std::string> warnings{};
  /// If the options had a range of k.
  std::optional<KChoice> choice{};
  /// The weight of the rows in each cluster.
  std::vector<double> weights{};
};

struct Labelling {
  Labels labels;
  /// As `Fit::error`. For sparse rows it may differ from that of `assess` in the last digits.
  double error = 0;
};

struct Assessment {
  Labels labels;
  /// Each row's distance to its center (not squared), or one minus the cosine.
  std::vector<double> distances;
  /// As `Fit::error`.
  double error = 0;
};

/// Finds k centers of low error: a start, a search, and Lloyd's algorithm.
Fit fit(const MatrixView& rows, const FitOptions& options, const RunOptions& run = {});

/// The indices of the k rows that a plain `fit` would start from.
std::vector<std::size_t> starting_rows(const MatrixView& rows, const FitOptions& options,
                                       const RunOptions& run = {});

/// Each row's nearest center; the lowest index wins a tie.
Labels predict(const ModelView& model, const MatrixView& rows, const RunOptions& run = {});

/// `predict`, with the error.
Labelling predict_with_error(const ModelView& model, const MatrixView& rows,
                             std::span<const double> weights = {}, const RunOptions& run = {});

/// `predict`, with how far the rows lie from their centers.
Assessment assess(const ModelView& model, const MatrixView& rows,
                  std::span<const double> weights = {}, const RunOptions& run = {});

std::string_view version();

}  // namespace kentron
