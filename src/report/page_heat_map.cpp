#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/html.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kMostColumns = 24;
constexpr std::size_t kMostDescribed = 8;

/// Even the strongest is light enough for dark text.
std::string heat_color(double contrast) {
  constexpr double kStrongest = 1.5;
  return fmt::format("rgba({},{:.2f})", contrast > 0 ? "230,120,20" : "40,130,200",
                     0.75 * std::min(std::abs(contrast) / kStrongest, 1.0));
}

std::string heat_row(const Subject& subject, const ExplainedColumn& column,
                     std::string_view remark) {
  const std::size_t category = column.telling_category;
  std::string html = fmt::format("<tr><th>{} <small>{}</small></th>",
                                 escaped(subject_text(column.averages, category)), escaped(remark));
  for (const std::size_t group : subject.shown) {
    html += fmt::format(
        R"(<td style="background:{}">{}</td>)", heat_color(column.contrast(group, category)),
        escaped(amount_text(column, column.averages.clusters.row(group)[category])));
  }
  return html + fmt::format("<td>{}</td></tr>\n",
                            escaped(amount_text(column, column.averages.overall[category])));
}

}  // namespace

std::string heat_map_section(const Subject& subject) {
  if (subject.explanation.groups.size() < 2) return "";
  std::string rows = "<tr><th></th>";
  for (const std::size_t group : subject.shown)
    rows += fmt::format("<th>{}</th>", subject.chip(group));
  rows += "<th>All</th></tr>\n";
  for (const ExplainedColumn* column : subject.described_columns(kMostDescribed)) {
    rows += heat_row(subject, *column, "not clustered on");
  }
  for (const ExplainedColumn* column : subject.leading_columns(kMostColumns)) {
    rows += heat_row(subject, *column, column->modes_only ? "share of centers" : "");
  }
  std::string lead =
      fmt::format("Orange is above {} and blue is below. The columns that differ most come first.",
                  subject.model.record ? "the average of all rows" : baseline_text(subject.model));
  if (const std::size_t all = subject.explanation.columns.size(); all > kMostColumns) {
    lead += fmt::format(" These are {} of {}.", kMostColumns, grouped(all));
  }
  return section("Side by side", lead, wide_table("heat", rows));
}

}  // namespace kentron::report
