#include "report/html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/highest.hpp"
#include "report/wording.hpp"

namespace kentron::report {

constexpr std::size_t kMostGroups = 20;

Subject::Subject(const TableModel& fitted)
    : model(fitted), explanation(explain(fitted)), shown(shown_groups(explanation, kMostGroups)) {}

std::string Subject::color_class(std::size_t group) const {
  const auto place = std::ranges::find(shown, group);
  return place == shown.end() ? "rest" : fmt::format("g{}", (place - shown.begin()) % kColors);
}

std::string Subject::chip(std::size_t group) const {
  return fmt::format(R"(<b class="chip {}">{}</b>)", color_class(group),
                     escaped(category_text(explanation.groups[group].name, 12)));
}

std::vector<const ExplainedColumn*> Subject::leading_columns(std::size_t limit) const {
  std::vector<const ExplainedColumn*> columns;
  for (const std::size_t j : explanation.ranking) {
    if (columns.size() < limit) columns.push_back(&explanation.columns[j]);
  }
  return columns;
}

std::vector<const ExplainedColumn*> Subject::described_columns(std::size_t limit) const {
  const std::vector<ExplainedColumn>& described = explanation.described;
  const auto importance = [&](std::size_t j) { return described[j].importance; };
  std::vector<const ExplainedColumn*> columns;
  for (const std::size_t j : data::highest_in_order(described.size(), limit, importance)) {
    columns.push_back(&described[j]);
  }
  return columns;
}

std::string escaped(std::string_view text) {
  std::string out;
  for (const char byte : text) {
    const bool is_markup = std::string_view("&<>\"'").find(byte) != std::string_view::npos;
    out += is_markup ? fmt::format("&#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return out;
}

std::string section(std::string_view title, std::string_view lead, std::string_view html) {
  return fmt::format("<section><h2>{}</h2><p class=\"lead\">{}</p>\n{}</section>\n", escaped(title),
                     escaped(lead), html);
}

std::string wide_table(std::string_view css_class, std::string_view html) {
  return fmt::format(R"(<div class="wide" tabindex="0"><table class="{}">{}</table></div>)",
                     css_class, html);
}

std::string grid_html(const Grid& grid) {
  std::string html;
  for (const std::vector<std::string>& row : grid.rows) {
    html += "<tr>";
    for (const std::string& cell : row) {
      const bool is_heading = &row == grid.rows.data() || &cell == row.data();
      html += fmt::format("<{0}>{1}</{0}>", is_heading ? "th" : "td", escaped(cell));
    }
    html += "</tr>\n";
  }
  html = wide_table("grid", html);
  if (grid.hidden.empty()) return html;
  return html + fmt::format(R"(<p class="note">Not shown: {}.</p>)", escaped(grid.hidden));
}

}  // namespace kentron::report
