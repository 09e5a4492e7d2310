#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/paged_table.hpp"
#include "kentron/explanation.hpp"
#include "report/grids.hpp"

// What the parts of the page share. Parameters named `html` are markup; all other text is escaped.

namespace kentron::report {

/// As in the style sheet. Colors repeat after these, so a group's name is always beside its color.
constexpr std::size_t kColors = 8;

/// What the page is about.
struct Subject {
  explicit Subject(const TableModel& fitted);

  /// The CSS class that sets a group's color. Groups that are not shown are gray.
  [[nodiscard]] std::string color_class(std::size_t group) const;
  /// A group's name on its color.
  [[nodiscard]] std::string chip(std::size_t group) const;
  /// The first `limit` of the ranking.
  [[nodiscard]] std::vector<const ExplainedColumn*> leading_columns(std::size_t limit) const;
  /// The `limit` most important, in their own order.
  [[nodiscard]] std::vector<const ExplainedColumn*> described_columns(std::size_t limit) const;

  const TableModel& model;
  Explanation explanation;
  /// The groups that get a card, a column and a color.
  std::vector<std::size_t> shown;
};

std::string_view style_sheet();
std::string escaped(std::string_view text);
std::string section(std::string_view title, std::string_view lead, std::string_view html);
/// A table that scrolls sideways if it is wider than the page.
std::string wide_table(std::string_view css_class, std::string_view html);
std::string grid_html(const Grid& grid);

// The sections. Each is empty if it has nothing to show.
std::string groups_section(const Subject& subject);
std::string heat_map_section(const Subject& subject);
std::string comparisons_section(const Subject& subject);
std::string scatter_section(const Subject& subject, const Scatter& scatter);
std::string examples_section(Context& context, const Subject& subject, const Examples& examples,
                             const data::PagedTable& table);
std::string choice_section(const Subject& subject);

}  // namespace kentron::report
