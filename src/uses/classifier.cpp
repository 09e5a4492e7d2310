#include "kentron/classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "data/local_table.hpp"
#include "data/table_fit.hpp"
#include "data/texts.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace {

/// The rows with weight in each class.
std::map<std::int32_t, std::vector<std::size_t>> members_of(std::span<const std::int32_t> classes,
                                                            std::span<const double> weights) {
  std::map<std::int32_t, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] < -1) throw RowError(i, "has a class below -1");
    if (classes[i] >= 0 && (weights.empty() || weights[i] != 0)) members[classes[i]].push_back(i);
  }
  if (members.empty()) throw DataError("no row has both a class and a weight");
  return members;
}

Fit fit_class(Context& context, const MatrixView& rows, std::span<const std::size_t> members,
              FitOptions options) {
  std::vector<double> weights;
  if (!options.weights.empty()) {
    for (const std::size_t i : members) weights.push_back(options.weights[i]);
  }
  options.weights = weights;
  options.k = std::min<std::int64_t>(options.k, std::ssize(members));
  try {
    return fit(PagedRows(rows).copy(context, members).view(), options, context.options());
  } catch (const RowError& error) {
    throw RowError(members[error.row], error.fault);
  } catch (const CellError& error) {
    refuse_row(rows.slice(members[error.row], 1), members[error.row]);
  }
}

/// Adds the centers that have rows: the others are repeats.
void add_class(Prototypes& prototypes, std::int32_t index, const Fit& own,
               std::span<const std::size_t> members) {
  Fit& all = prototypes.fit;
  all.model.centers.columns = own.model.centers.columns;
  Labels new_labels;
  for (std::size_t i = 0; i < own.sizes.size(); ++i) {
    new_labels.push_back(static_cast<std::int32_t>(all.sizes.size()));
    if (own.sizes[i] == 0) continue;
    all.model.centers.append(own.model.centers.row(i));
    all.sizes.push_back(own.sizes[i]);
    all.weights.push_back(own.weights[i]);
    prototypes.classes.push_back(index);
  }
  for (std::size_t i = 0; i < members.size(); ++i)
    all.labels[members[i]] = new_labels[own.labels[i]];
  all.error += own.error;
  all.iterations = std::max(all.iterations, own.iterations);
  all.converged &= own.converged;
}

/// For each row, the index of its class, or -1 for a gap.
Labels classes_in(const data::TablePart& part, std::size_t column) {
  Labels classes;
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const double cell = data::value_at(run.rows, i, column);
      classes.push_back(std::isnan(cell) ? -1 : static_cast<std::int32_t>(cell));
    }
  });
  return classes;
}

}  // namespace

void validate_for_classifier(const FitOptions& options) {
  if (options.k_range || options.start) {
    throw OptionError("a classifier takes neither a range of k nor starting centers");
  }
  validate(options);
}

Prototypes fit_classifier(const MatrixView& rows, std::span<const std::int32_t> classes,
                          const FitOptions& options, const RunOptions& run) {
  validate_for_classifier(options);
  validate(run);
  if (rows.location != MatrixView::host) {
    throw DataError("a classifier's rows must be in host memory");
  }
  if (classes.size() != rows.rows) {
    throw DataError(fmt::format("there are {} classes for {} rows", classes.size(), rows.rows));
  }
  if (!options.weights.empty() && options.weights.size() != rows.rows) {
    throw DataError(
        fmt::format("there are {} weights for {} rows", options.weights.size(), rows.rows));
  }
  Context context(run);
  Prototypes prototypes{{.model = {{}, options.metric, options.features},
                         .labels = Labels(rows.rows, -1),
                         .sizes = {},
                         .converged = true}};
  for (const auto& [index, members] : members_of(classes, options.weights)) {
    add_class(prototypes, index, fit_class(context, rows, members, options), members);
  }
  return prototypes;
}

Labels classify(const Prototypes& prototypes, const MatrixView& rows, const RunOptions& run) {
  return classes_of({.name = "", .of_centers = prototypes.classes},
                    predict(prototypes.fit.model, rows, run));
}

TableFit fit_classifier(const Table& table, const std::string& target, const TableOptions& options,
                        const RunOptions& run) {
  if (target.empty()) throw OptionError("a classifier needs the name of its target column");
  if (options.start != nullptr) throw OptionError("a classifier takes no starting centers");
  validate_for_classifier(options.fit);
  TableOptions with_target = options;
  with_target.truth = target;
  with_target.profile = false;
  Target found{target};
  std::size_t unknown = 0;
  Context context(run);
  data::LocalTable local(context, data::PagedTable::of(table), options.fit.weights);
  data::TablePart& part = local.part;
  const auto find_centers = [&](FitOptions search, const std::optional<data::Aside>& column) {
    const Labels classes = classes_in(part, column->position);
    const Pinned<double> weights = part.weights.pin(0, part.weights.size());
    search.weights = weights;
    Prototypes prototypes =
        fit_classifier(part.encoded.whole(context.memory()).rows, classes, search, run);
    found = {target, column->column.categories, std::move(prototypes.classes)};
    unknown = std::ranges::count(classes, -1);
    part.labels = Paged(std::move(prototypes.fit.labels));
    return std::move(prototypes.fit);
  };
  TableFit result = data::fit_table(context, local, with_target, find_centers);
  result.labels = std::move(part.labels).to_vector();
  result.model.target = std::move(found);
  // Each center was fitted to one class, so that their agreement says nothing.
  result.model.record->truth.reset();
  if (unknown > 0) {
    result.notes.push_back(fmt::format("passed over {} without a class in column '{}'",
                                       data::counted(unknown, "row"), target));
  }
  return result;
}

Labels classes_of(const Target& target, Labels labels) {
  for (std::int32_t& label : labels) label = label < 0 ? label : target.of_centers.at(label);
  return labels;
}

}  // namespace kentron
