#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "kentron/explanation.hpp"

// The words and numbers that the summary and the page share. All is printable, and not yet escaped.

namespace kentron::report {

std::string grouped(std::size_t count);
/// Only none and all are 0% and 100%.
std::string percent(double share);
/// The first few, and how many more there are.
std::string listed(std::vector<std::string> names, std::size_t most);

std::string category_text(std::string_view category, std::size_t limit = 28);
/// As in "tenure" and "Contract = One year".
std::string subject_text(const ColumnAverages& column, std::size_t category);
/// A mean, to the places that its column's spread calls for, or a share.
std::string amount_text(const ExplainedColumn& column, double value);

/// As in "cluster" and "classes".
std::string group_noun(const TableModel& model, std::size_t count = 1);
/// As in "Cluster 2" and "Class Adelie".
std::string group_title(const TableModel& model, const ExplainedGroup& group);
/// As in "1,526 rows, 22%"; empty if the model knows no sizes and is no classifier.
std::string size_text(const TableModel& model, const ExplainedGroup& group);
/// The `limit` heaviest groups, in their own order.
std::vector<std::size_t> shown_groups(const Explanation& explanation, std::size_t limit);

struct Phrase {
  std::string subject;
  /// Empty where only a mode is known.
  std::string value{};
  /// As in "against 65"; empty if there is nothing to compare with.
  std::string against{};
  /// As in "and 6 columns alike".
  std::string remark{};
};

Phrase phrase_of(const Explanation& explanation, const ExplainedColumn& column, const Trait& trait);
/// Whether even the strongest trait is too weak to tell the group from the others.
bool is_average(const Explanation& explanation, const ExplainedGroup& group);

/// As in "4 clusters of 7,043 rows and 19 columns".
std::string headline(const TableModel& model);
/// The metric and the scaling, and how the fit ended.
std::string method_text(const TableModel& model);
/// What "against" refers to.
std::string_view baseline_text(const TableModel& model);
/// Sentences on the columns that matter most, and on the range of each described one.
std::vector<std::string> findings(const TableModel& model, const Explanation& explanation);
/// Lines on what was left out or filled, each with `most_names` at most.
std::vector<std::string> preparation(const TableModel& model, std::size_t most_names);

}  // namespace kentron::report
