#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kentron/fit_record.hpp"
#include "kentron/kentron.hpp"
#include "kentron/profile.hpp"
#include "kentron/table.hpp"

// Clustering a table of numbers, categories and gaps. docs/tables.md gives the rules.

namespace kentron {

enum class Role { numeric, categorical, left_out };
enum class Scaling { standard, range, none };
/// What a center holds for a categorical column.
enum class Categories { shares, mode };
enum class Missing { fill, keep };

/// The names that the command, Python and model files use. An unknown one is an OptionError.
Scaling parse_scaling(std::string_view name);
Categories parse_categories(std::string_view name);
Missing parse_missing(std::string_view name);
std::string_view name_of(Role role);
std::string_view name_of(Scaling scaling);

/// The values that stand for a gap, besides NaN and blank text.
struct NaValues {
  /// Numbers among them match by value.
  std::vector<std::string> given{};
  /// Whether NA, ? and the like do too.
  bool usual = true;
};

struct TableOptions {
  /// As for a matrix, but `features` is worked out, and `start` is laid out as `own_centers` is.
  FitOptions fit{};
  /// Starting centers, in place of `fit.start`: rows like the table's, or a `centers_table`.
  const Table* start = nullptr;
  /// If not empty, just these are clustered, whatever they look like.
  std::vector<std::string> columns{};
  std::vector<std::string> ignore{};
  /// These are clustered as categories, whatever they look like.
  std::vector<std::string> categorical{};
  /// The column that holds the rows' weights. They multiply those of the table and of `fit`.
  std::string weights{};
  /// By default `standard`, but `none` for vectors and for the cosine.
  std::optional<Scaling> scaling{};
  Categories categories = Categories::shares;
  /// By default `fill`, but vectors that need no other work are not searched, and NaN is an error.
  std::optional<Missing> missing{};
  NaValues na{};
  /// Whether to make `TableFit::profile`, which takes a few more passes.
  bool profile = false;
  /// These are not clustered on, but averaged in each cluster.
  std::vector<std::string> describe{};
  /// A column of known classes. It is not clustered on, but the clusters are scored against it.
  std::string truth{};
};

struct ModelColumn {
  [[nodiscard]] Role role() const {
    if (!reason.empty()) return Role::left_out;
    return feature.kind == Feature::Kind::number ? Role::numeric : Role::categorical;
  }

  std::string name;
  /// Why the column is left out; empty if it is clustered.
  std::string reason{};
  Feature feature{};
  /// `feature.categories` different texts.
  std::vector<std::string> categories{};
  /// What a gap becomes: a number in the column's own units, or a category's index. NaN leaves it.
  double fill = std::numeric_limits<double>::quiet_NaN();
  /// Whether its numbers are milliseconds since 1970.
  bool is_date = false;
};

/// What a classifier predicts.
struct Target {
  /// The column of classes.
  std::string name;
  /// All different.
  std::vector<std::string> classes{};
  /// For each center, its index in `classes`.
  Labels of_centers{};
};

/// All that is needed to label another table.
struct TableModel {
  /// The positions of the columns that are clustered.
  [[nodiscard]] std::vector<std::size_t> used() const;

  /// Every column of the fitted table.
  std::vector<ModelColumn> columns;
  /// As `Table::named`.
  bool named = true;
  Metric metric = Metric::euclidean;
  /// Laid out as `Feature` says, for the columns that are clustered. See also `own_centers`.
  Matrix centers{};
  /// If true, rows are clustered as plain numbers, scaled and one-hot, and `centers` is in those
  /// units. If false, they are mixed rows, and `centers` is in the columns' own units.
  bool plain = false;
  /// How the offsets and scales were chosen. Only they are used.
  Scaling scaling = Scaling::none;
  NaValues na{};
  /// Any UTF-8 text that is to be saved with the model.
  std::string attachment{};
  /// `fit` leaves one. A model that is made by hand may have none.
  std::optional<FitRecord> record{};
  /// If the model is a classifier.
  std::optional<Target> target{};
};

struct FitProfile {
  /// Of the clustered columns, before gaps are filled. `counts` follow the model's categories, and
  /// there are medians under Manhattan. Past 100,000 pairs of cluster and column, only `all` has
  /// columns.
  Profile groups;
  /// Each cluster's part of the error.
  std::vector<double> errors;
};

struct TableFit {
  TableModel model;
  /// These are as in `Fit`. Clusters are numbered from the heaviest, unless centers were given.
  Labels labels{};
  std::vector<std::size_t> sizes{};
  double error = 0;
  std::int64_t iterations = 0;
  bool converged = false;
  std::vector<std::string> warnings{};
  /// What the user should know of how columns were understood.
  std::vector<std::string> notes{};
  /// The number of gaps in each of the table's columns.
  std::vector<std::size_t> missing{};
  std::optional<FitProfile> profile{};
  /// If the options had a range of k.
  std::optional<KChoice> choice{};
};

struct TablePrediction {
  Labels labels{};
  /// As in `Assessment`; empty after `predict`.
  std::vector<double> distances{};
  /// On gaps, and on categories that the model has not seen.
  std::vector<std::string> notes{};
};

/// Throws the OptionError that `fit` would, before any data is at hand.
void validate(const TableOptions& options);

/// Chooses the columns, fills and scales them, and finds the centers. The result does not depend on
/// the order of a column's `values`, or on those that no cell holds.
TableFit fit(const Table& table, const TableOptions& options, const RunOptions& run = {});

/// Each row's nearest center. Columns are matched by name, and categories by value.
TablePrediction predict(const TableModel& model, const Table& table, const RunOptions& run = {});

/// `predict`, with how far the rows lie from their centers.
TablePrediction assess(const TableModel& model, const Table& table, const RunOptions& run = {});

/// `model.centers`, with the numbers in the columns' own units.
Matrix own_centers(const TableModel& model);

/// `own_centers` with names: a mode is text, and each share has a column such as "color=red".
Table centers_table(const TableModel& model);

}  // namespace kentron
