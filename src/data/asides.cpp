#include "data/asides.hpp"

#include <fmt/format.h>

#include <set>

#include "data/model.hpp"
#include "data/text_roles.hpp"

namespace kentron::data {
namespace {

/// Why the column says nothing of groups of rows; empty if it does.
std::string_view reason_against(const Survey& survey, std::size_t j) {
  constexpr std::size_t kFew = 20;
  const ModelColumn& column = survey.columns[j];
  const std::size_t cells = survey.rows - (survey.extents.empty() ? 0 : survey.extents[j].gaps);
  const std::size_t different = column.categories.size();
  if (column.reason.empty() && different > kFew && 2 * different > cells) return kIdentifierReason;
  return column.reason;
}

}  // namespace

std::vector<std::string> aside_names(const TableOptions& options) {
  std::vector<std::string> names = options.describe;
  if (!options.truth.empty()) names.push_back(options.truth);
  return names;
}

TableOptions with_asides_used(TableOptions options) {
  for (const std::string& name : aside_names(options)) {
    std::erase(options.ignore, name);
    if (!options.columns.empty()) options.columns.push_back(name);
  }
  if (!options.truth.empty()) options.categorical.push_back(options.truth);
  return options;
}

void set_aside(Survey& survey, const Header& header, const TableOptions& options) {
  if (!options.truth.empty()) {
    const std::size_t j = find_column(header, options.truth);
    if (!reason_against(survey, j).empty()) {
      throw DataError(fmt::format(
          "column '{}' does not hold classes: it has {} different values in {}", options.truth,
          survey.columns[j].categories.size(), counted(survey.rows, "row")));
    }
    if (is_presence_flag(survey.columns[j])) {
      throw DataError(fmt::format(
          "column '{:.40}' has only the class '{:.40}' and blanks; if the blanks are a class, give "
          "it a name",
          options.truth, survey.columns[j].categories.front()));
    }
    survey.classes = {j, survey.columns[j]};
  }
  std::set<std::size_t> seen;
  for (const std::string& name : options.describe) {
    const std::size_t j = find_column(header, name);
    if (!seen.insert(j).second) continue;
    ModelColumn& column = survey.columns[j];
    const std::string reason(reason_against(survey, j));
    if (reason.empty()) {
      survey.described.push_back({j, column});
    } else {
      survey.notes.push_back(fmt::format("column '{}' is not described: {}", column.name, reason));
    }
    column = {column.name, reason.empty() ? std::string(kDescribedReason) : reason};
  }
  if (survey.classes) {
    survey.columns[survey.classes->position] = {options.truth, std::string(kClassesReason)};
  }
  require_a_column(survey);
}

}  // namespace kentron::data
