#include "data/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "data/header.hpp"
#include "data/number_roles.hpp"
#include "data/recoding.hpp"
#include "data/text_roles.hpp"

namespace kentron::data {
namespace {

/// Filling the blanks beside a column's one value would erase all that it says, so they become a
/// category.
void make_presence_flag(ModelColumn& column, double value) {
  if (column.role() == Role::numeric) column.categories = {text_of(value)};
  column.fill = static_cast<double>(column.categories.size());
  column.categories.emplace_back();
  column.feature = {Feature::Kind::shares, column.categories.size()};
}

class Surveyor {
 public:
  Surveyor(Context& context, const Table& table, const TableOptions& options)
      : context_(context),
        table_(table),
        options_(options),
        gaps_(options.na),
        choices_(choices_for(Header::of(table), options)),
        survey_{{}, Rows::of(table)} {
    if (table.cells.rows == 0) throw DataError("there are no rows");
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      survey_.columns.push_back({table.columns[j].name, std::string(choices_[j].reason)});
      choices_[j].asked_for |= table.vectors;
    }
  }

  Survey run() && {
    judge_by_type();
    gather_weights();
    if (needs_a_look()) judge_by_values();
    require_a_column(survey_);
    return std::move(survey_);
  }

 private:
  /// Vectors that go to the engine as they are should cost no further pass.
  [[nodiscard]] bool needs_a_look() const {
    const auto has_categories = [](const ModelColumn& column) {
      return column.role() == Role::categorical;
    };
    return !table_.vectors || options_.scaling.value_or(Scaling::none) != Scaling::none ||
           options_.missing || !options_.na.given.empty() ||
           std::any_of(survey_.columns.begin(), survey_.columns.end(), has_categories);
  }

  /// Settles what the cells of each column mean, and recodes them so.
  void judge_by_type() {
    std::vector<std::size_t> texts;
    std::vector<std::size_t> sizes;
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      if (table_.columns[j].type != Column::Type::text || !choices_[j].reason.empty()) continue;
      texts.push_back(j);
      sizes.push_back(table_.columns[j].values.size());
    }
    const auto counts = weigh_values(context_, Group(table_.cells), texts, sizes);
    for (std::size_t i = 0; i < texts.size(); ++i) judge_text_column(texts[i], counts[i]);

    std::vector<Recoding> recodings;
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      ModelColumn& column = survey_.columns[j];
      if (column.reason.empty()) judge_other_column(j);
      if (!column.reason.empty() && !choices_[j].weights) {
        recodings.emplace_back(table_.columns[j], j, gaps_);
        continue;
      }
      const Recoding& recoding = recodings.emplace_back(table_.columns[j], j, column, gaps_);
      if (column.role() != Role::categorical)
        require_numbers(table_, recoding, !choices_[j].weights);
    }
    survey_.rows = recode(context_, survey_.rows, recodings);
  }

  void judge_text_column(std::size_t j, const std::vector<double>& counts) {
    const Column& column = table_.columns[j];
    const Recoding marked(column, j, gaps_);
    std::vector<Value> values;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0 || std::isnan(marked(static_cast<double>(i)))) continue;
      values.push_back({column.values[i], static_cast<std::size_t>(counts[i])});
    }
    const std::string note = judge_text(survey_.columns[j], values, table_.cells.rows,
                                        column.declared, choices_[j], gaps_);
    if (!note.empty()) survey_.notes.push_back(note);
  }

  void judge_other_column(std::size_t j) {
    const Column::Type type = table_.columns[j].type;
    ModelColumn& column = survey_.columns[j];
    if (type == Column::Type::text) return;
    if (type != Column::Type::number && !choices_[j].asked_for) {
      column.reason = type == Column::Type::date ? kDateReason : kIdentifierReason;
    } else if (choices_[j].categorical || table_.columns[j].declared) {
      std::set<double> numbers;
      for (std::size_t i = 0; i < table_.cells.rows; ++i) {
        const double cell = value_at(table_.cells, i, j);
        if (std::isinf(cell)) throw CellError(table_, i, j, "infinity cannot be a category");
        if (!std::isnan(cell) && !gaps_.includes(cell)) numbers.insert(cell);
      }
      for (const double number : numbers) column.categories.push_back(text_of(number));
      column.feature = {Feature::Kind::shares, numbers.size()};
    } else {
      column.is_date = type == Column::Type::date;
    }
  }

  void multiply_weights(std::span<const double> more) {
    std::vector<double>& weights = survey_.weights;
    if (more.empty()) return;
    if (more.size() != table_.cells.rows) {
      throw DataError(
          fmt::format("there are {} weights for {} rows", more.size(), table_.cells.rows));
    }
    weights.resize(more.size(), 1);
    for (std::size_t i = 0; i < more.size(); ++i) weights[i] *= more[i];
  }

  void gather_weights() {
    multiply_weights(table_.weights);
    multiply_weights(options_.fit.weights);
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      if (!choices_[j].weights) continue;
      std::vector<double> weights(table_.cells.rows);
      for (std::size_t i = 0; i < weights.size(); ++i) {
        const double weight = weights[i] = value_at(survey_.rows.view, i, j);
        if (std::isfinite(weight) && weight >= 0) continue;
        throw CellError(table_, i, j,
                        fmt::format("a weight must be 0 or more, not {}",
                                    std::isnan(weight) ? "missing" : text_of(weight)));
      }
      multiply_weights(weights);
    }
    const auto is_zero = [](double weight) { return weight == 0; };
    const std::vector<double>& all = survey_.weights;
    if (!all.empty() && std::all_of(all.begin(), all.end(), is_zero)) {
      throw DataError("every weight is 0");
    }
  }

  [[nodiscard]] bool rows_differ() const {
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      const Extent& extent = survey_.extents[j];
      if (!choices_[j].reason.empty() || extent.is_empty()) continue;
      const bool is_unlisted =
          table_.columns[j].type != Column::Type::text && !survey_.columns[j].reason.empty();
      if (is_unlisted || extent.least < extent.most || extent.missing > 0) return true;
    }
    return false;
  }

  /// Leaves out what says nothing of the rows, and finds the presence flags.
  void judge_by_values() {
    survey_.extents = measure_extents(context_, Group(survey_.rows.view, survey_.weights),
                                      all_positions(choices_.size()));
    // Rows that are all alike are still rows to cluster.
    const bool constants_go = rows_differ();
    std::vector<Recoding> recodings;
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      ModelColumn& column = survey_.columns[j];
      const Extent& extent = survey_.extents[j];
      const bool asked_for = choices_[j].asked_for;
      if (!column.reason.empty()) continue;
      require_finite(table_, survey_.rows.view, j, extent);
      if (extent.is_empty()) {
        if (asked_for) throw DataError(fmt::format("column '{}' has no values", column.name));
        column.reason = "empty";
      } else if (extent.least < extent.most) {
        if (asked_for || column.role() != Role::numeric || choices_.size() == 1) continue;
        column.reason = reason_against_numbers(survey_.rows.view, j, column.name);
      } else if (extent.missing > 0 && !table_.vectors) {
        const bool was_numeric = column.role() == Role::numeric;
        make_presence_flag(column, extent.least);
        if (was_numeric) recodings.emplace_back(Column(), j, column, gaps_);
      } else if (!asked_for && constants_go) {
        column.reason = "constant";
      }
    }
    survey_.rows = recode(context_, survey_.rows, recodings);
  }

  Context& context_;
  const Table& table_;
  const TableOptions& options_;
  Gaps gaps_;
  std::vector<Choice> choices_;
  Survey survey_;
};

}  // namespace

Survey survey(Context& context, const Table& table, const TableOptions& options) {
  return Surveyor(context, table, options).run();
}

void require_a_column(const Survey& survey) {
  std::string reasons;
  for (const ModelColumn& column : survey.columns) {
    if (column.reason.empty()) return;
    if (reasons.size() < 200) reasons += fmt::format("; '{:.40}': {}", column.name, column.reason);
  }
  throw DataError(fmt::format("no column is left to cluster on{}; choose with --columns", reasons));
}

void require_finite(const Table& table, const MatrixView& cells, std::size_t column,
                    const Extent& extent) {
  if (!extent.has_infinity()) return;
  std::size_t row = 0;
  while (!std::isinf(value_at(cells, row, column))) ++row;
  throw CellError(table, row, column, "infinity cannot be clustered");
}

}  // namespace kentron::data
