#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kentron/table_model.hpp"

// A few centers stand for each class, and a row takes the class of the nearest. Each class is
// clustered by itself, with `FitOptions::k` centers, or one for each distinct row if that is fewer.

namespace kentron {

struct Prototypes {
  /// The centers of class 0, then those of class 1, and so on. `error` is the sum over the classes,
  /// `iterations` the most, and `labels` each row's nearest center within its own class, or -1.
  Fit fit;
  /// The class of each center.
  Labels classes{};
};

/// Throws the OptionError that `fit_classifier` would, before any data is at hand.
void validate_for_classifier(const FitOptions& options);

/// `classes` has a number from 0 up for each row, or -1 for a row to pass over. The rows are in
/// host memory, dense or sparse. A class without weight gets no centers.
Prototypes fit_classifier(const MatrixView& rows, std::span<const std::int32_t> classes,
                          const FitOptions& options, const RunOptions& run = {});

/// Each row's class.
Labels classify(const Prototypes& prototypes, const MatrixView& rows, const RunOptions& run = {});

/// As `fit` does with a table, with one scaling for all classes. The column `target` holds numbers
/// or texts, and rows where it has a gap get the label -1. The model has a `target`.
TableFit fit_classifier(const Table& table, const std::string& target, const TableOptions& options,
                        const RunOptions& run = {});

/// Turns labels from `predict` or `assess` into indices in `target.classes`.
Labels classes_of(const Target& target, Labels labels);

struct ClassifierTest {
  /// The model's classes, then any that only the test has.
  std::vector<std::string> classes;
  /// For each true class, how many of its rows were given each of the model's classes.
  std::vector<std::vector<std::size_t>> confusion{};
  /// The rows that have a class. Each counts once.
  std::size_t rows = 0;
  double accuracy = 0;
  std::vector<std::string> notes{};
};

/// Classifies a table that has the target column too. Its cells are never overwritten.
ClassifierTest test_classifier(const TableModel& model, const Table& table,
                               const RunOptions& run = {});

}  // namespace kentron
