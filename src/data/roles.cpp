#include "data/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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
  Surveyor(TableShard& shard, const TableOptions& options)
      : shard_(shard),
        table_(shard.head()),
        options_(options),
        gaps_(options.na),
        choices_(choices_for(Header::of(table_), options)),
        survey_{{}, shard.rows()} {
    if (shard.rows() == 0) throw DataError("there are no rows");
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      survey_.columns.push_back({table_.columns[j].name, std::string(choices_[j].reason)});
      choices_[j].asked_for |= table_.vectors;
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
    const auto counts = Statistics(shard_, {.by_weight = false}).value_weights(texts, sizes);
    for (std::size_t i = 0; i < texts.size(); ++i) judge_text_column(texts[i], counts[i]);

    Recode recode{options_.na};
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      const ModelColumn& column = survey_.columns[j];
      if (column.reason.empty()) judge_other_column(j);
      const bool is_read = column.reason.empty() || choices_[j].weights;
      recode.steps.push_back(
          {j, is_read ? std::optional(column) : std::nullopt, choices_[j].weights});
      is_listed_.push_back(table_.columns[j].type == Column::Type::text);
    }
    shard_.order(recode);
  }

  void judge_text_column(std::size_t j, const std::vector<double>& counts) {
    const Column& column = table_.columns[j];
    const Recoding marked(column, j, gaps_);
    std::vector<Value> values;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0 || std::isnan(marked(static_cast<double>(i)))) continue;
      values.push_back({column.values[i], static_cast<std::size_t>(counts[i])});
    }
    const std::string note =
        judge_text(survey_.columns[j], values, survey_.rows, column.declared, choices_[j], gaps_);
    if (!note.empty()) survey_.notes.push_back(note);
  }

  void judge_other_column(std::size_t j) {
    const Column::Type type = table_.columns[j].type;
    ModelColumn& column = survey_.columns[j];
    if (type == Column::Type::text) return;
    if (type != Column::Type::number && !choices_[j].asked_for) {
      column.reason = type == Column::Type::date ? kDateReason : kIdentifierReason;
    } else if (choices_[j].categorical || table_.columns[j].declared) {
      for (const double number : shard_.ask(ListNumbers{j}).numbers) {
        if (!gaps_.includes(number)) column.categories.push_back(text_of(number));
      }
      column.feature = {Feature::Kind::shares, column.categories.size()};
    } else {
      column.is_date = type == Column::Type::date;
    }
  }

  void gather_weights() {
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      if (choices_[j].weights) shard_.order(TakeWeights{j});
    }
    const GroupSize all = statistics_.emplace(shard_).groups().front();
    if (all.weighted && all.heaviest == 0) throw DataError("every weight is 0");
  }

  [[nodiscard]] bool rows_differ() const {
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      const Extent& extent = survey_.extents[j];
      if (!choices_[j].reason.empty() || extent.is_empty()) continue;
      const bool is_unlisted = !is_listed_[j] && !survey_.columns[j].reason.empty();
      if (is_unlisted || extent.least < extent.most || extent.missing > 0) return true;
    }
    return false;
  }

  /// Leaves out what says nothing of the rows, and finds the presence flags.
  void judge_by_values() {
    survey_.extents = statistics_->extents(all_positions(choices_.size()));
    // Rows that are all alike are still rows to cluster.
    const bool constants_go = rows_differ();
    std::vector<std::size_t> numbers;
    Recode flags{options_.na};
    for (std::size_t j = 0; j < choices_.size(); ++j) {
      ModelColumn& column = survey_.columns[j];
      const Extent& extent = survey_.extents[j];
      const bool asked_for = choices_[j].asked_for;
      if (!column.reason.empty()) continue;
      if (extent.has_infinity()) shard_.ask(RequireFinite{j});
      if (extent.is_empty()) {
        if (asked_for) throw DataError(fmt::format("column '{}' has no values", column.name));
        column.reason = "empty";
      } else if (extent.least < extent.most) {
        if (!asked_for && column.role() == Role::numeric && choices_.size() > 1)
          numbers.push_back(j);
      } else if (extent.missing > 0 && !table_.vectors) {
        const bool was_numeric = column.role() == Role::numeric;
        make_presence_flag(column, extent.least);
        if (was_numeric) flags.steps.push_back({j, column});
      } else if (!asked_for && constants_go) {
        column.reason = "constant";
      }
    }
    const std::vector<std::string_view> reasons = reasons_against_numbers(shard_, numbers);
    for (std::size_t i = 0; i < numbers.size(); ++i) judge_numbers(numbers[i], reasons[i]);
    if (!flags.steps.empty()) shard_.order(flags);
  }

  void judge_numbers(std::size_t j, std::string_view reason) {
    ModelColumn& column = survey_.columns[j];
    column.reason = reason.empty() ? reason_against_range(column.name, survey_.extents[j]) : reason;
    if (!column.reason.empty()) return;
    const std::string doubt = doubt_about_range(column.name, survey_.extents[j]);
    if (!doubt.empty()) survey_.notes.push_back(doubt);
  }

  TableShard& shard_;
  const Table& table_;
  const TableOptions& options_;
  Gaps gaps_;
  std::vector<Choice> choices_;
  Survey survey_;
  /// For each column, whether it came as text.
  std::vector<bool> is_listed_;
  std::optional<Statistics> statistics_;
};

}  // namespace

Survey survey(TableShard& table, const TableOptions& options) {
  return Surveyor(table, options).run();
}

void require_a_column(const Survey& survey) {
  std::string reasons;
  for (const ModelColumn& column : survey.columns) {
    if (column.reason.empty()) return;
    if (reasons.size() < 200) reasons += fmt::format("; '{:.40}': {}", column.name, column.reason);
  }
  throw DataError(fmt::format("no column is left to cluster on{}; choose with --columns", reasons));
}

}  // namespace kentron::data
