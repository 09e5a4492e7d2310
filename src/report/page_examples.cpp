#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/asides.hpp"
#include "data/dates.hpp"
#include "data/recoding.hpp"
#include "data/text_roles.hpp"
#include "io/text.hpp"
#include "report/html.hpp"
#include "report/page.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kMostClustered = 6;
constexpr std::size_t kMostAsides = 2;
constexpr std::size_t kLongestCell = 24;

/// Positions in the table: the further columns, then the leading clustered ones.
std::vector<std::size_t> shown_positions(const Subject& subject, const Table& table) {
  const data::Header header = data::Header::of(table);
  const auto by_name = header.positions();
  std::vector<std::size_t> positions;
  for (const std::size_t j : further_columns_shown(subject.model)) {
    const auto found = by_name.find(subject.model.columns[j].name);
    if (found == by_name.end() || table.columns[found->second].type == Column::Type::many) continue;
    positions.push_back(found->second);
  }
  const std::vector<std::size_t> used = data::match_columns(subject.model, header);
  const std::vector<std::size_t>& ranking = subject.explanation.ranking;
  for (std::size_t i = 0; i < std::min(ranking.size(), kMostClustered); ++i) {
    positions.push_back(used[ranking[i]]);
  }
  return positions;
}

std::string cell_text(const Table& table, std::size_t row, std::size_t position) {
  const double cell = data::value_at(table.cells, row, position);
  const Column::Type type = table.columns[position].type;
  if (std::isnan(cell)) return "–";
  if (type == Column::Type::date) return data::date_text(cell);
  if (type == Column::Type::number && cell != std::trunc(cell)) return fmt::format("{:.7g}", cell);
  return io::excerpt(data::cell_text(table, row, position), kLongestCell);
}

}  // namespace

std::vector<std::size_t> further_columns_shown(const TableModel& model) {
  std::vector<std::size_t> positions;
  const auto add = [&](std::size_t limit, std::string_view reason, std::string_view other_reason) {
    for (std::size_t j = 0; j < model.columns.size() && limit > 0; ++j) {
      if (model.columns[j].reason != reason && model.columns[j].reason != other_reason) continue;
      positions.push_back(j);
      --limit;
    }
  };
  add(1, data::kIdentifierReason, "numbers the rows");
  add(kMostAsides, data::kDescribedReason, data::kClassesReason);
  return positions;
}

std::string examples_section(const Subject& subject, const Examples& examples, const Table& table) {
  const std::vector<std::size_t> positions = shown_positions(subject, table);
  const auto rows_html = [&](const std::vector<std::vector<ExampleRow>>& by_group) {
    std::string html = "<tr><th></th><th>Row</th><th>Distance</th>";
    for (const std::size_t j : positions) {
      html += fmt::format("<th>{}</th>", escaped(io::excerpt(table.columns[j].name, kLongestCell)));
    }
    html += "</tr>\n";
    for (const std::size_t group : subject.shown) {
      for (const ExampleRow& example : by_group[group]) {
        const bool is_first = &example == by_group[group].data();
        html += fmt::format("<tr{}><th>{}</th><td>{}</td><td>{:.3g}</td>",
                            is_first ? " class=\"first\"" : "", is_first ? subject.chip(group) : "",
                            grouped(example.row + 1), example.distance);
        for (const std::size_t j : positions) {
          html += fmt::format("<td>{}</td>", escaped(cell_text(table, example.row, j)));
        }
        html += "</tr>\n";
      }
    }
    return wide_table("rows", html);
  };
  std::string html =
      section("Typical rows",
              "The rows nearest to each center. Rows are counted from 1, without the header.",
              rows_html(examples.typical));
  if (std::ranges::all_of(examples.farthest, &std::vector<ExampleRow>::empty)) return html;
  return html +
         section("Farthest rows",
                 "The rows that fit least. Look here for special cases and errors in the data.",
                 rows_html(examples.farthest));
}

}  // namespace kentron::report
