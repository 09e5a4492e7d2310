#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/asides.hpp"
#include "data/dates.hpp"
#include "data/number_roles.hpp"
#include "data/recoding.hpp"
#include "data/text_roles.hpp"
#include "io/text.hpp"
#include "report/html.hpp"
#include "report/page.hpp"
#include "report/wording.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kMostAsides = 2;
constexpr std::size_t kMostIdentifiers = 1'000'000;
constexpr std::size_t kLongestCell = 24;

/// Positions in the table: the further columns, then the leading clustered ones.
std::vector<std::size_t> shown_positions(const Subject& subject, const Table& table,
                                         std::span<const std::size_t> used,
                                         std::size_t most_clustered) {
  const data::Header header = data::Header::of(table);
  const auto by_name = header.positions();
  std::vector<std::size_t> positions;
  for (const std::size_t j : further_columns_shown(subject.model)) {
    const auto found = by_name.find(subject.model.columns[j].name);
    if (found == by_name.end() || table.columns[found->second].type == Column::Type::many) continue;
    positions.push_back(found->second);
  }

  const std::vector<std::size_t>& ranking = subject.explanation.ranking;
  for (std::size_t i = 0; i < std::min(ranking.size(), most_clustered); ++i) {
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

std::string rows_html(Context& context, const Subject& subject, const data::PagedTable& all,
                      const std::vector<std::vector<ExampleRow>>& by_group, bool with_oddest) {
  std::vector<std::size_t> rows;
  for (const std::size_t group : subject.shown) {
    for (const ExampleRow& example : by_group[group]) rows.push_back(example.row);
  }
  const Table table = all.excerpt(context, rows);
  const std::vector<std::size_t> used = data::match_columns(subject.model, data::Header::of(table));
  const std::vector<std::size_t> positions =
      shown_positions(subject, table, used, with_oddest ? 3 : 5);
  const auto name_of_column = [&](std::size_t j) {
    return escaped(io::excerpt(table.columns[j].name, kLongestCell));
  };
  std::string html = "<tr><th></th><th>Row</th><th>Distance</th>";
  if (with_oddest) html += "<th>Stands out in</th>";
  for (const std::size_t j : positions) html += fmt::format("<th>{}</th>", name_of_column(j));
  html += "</tr>\n";
  std::size_t next = 0;
  for (const std::size_t group : subject.shown) {
    for (const ExampleRow& example : by_group[group]) {
      const auto cell = [&, row = next++](std::size_t j) {
        return escaped(cell_text(table, row, j));
      };
      const bool is_first = &example == by_group[group].data();
      html += fmt::format("<tr{}><th>{}</th><td>{}</td><td>{:#.3g}</td>",
                          is_first ? " class=\"first\"" : "", is_first ? subject.chip(group) : "",
                          grouped(example.row + 1), example.distance);
      if (with_oddest) {
        const std::size_t j = used[example.oddest];
        html += fmt::format("<td>{}: <b>{}</b></td>", name_of_column(j), cell(j));
      }
      for (const std::size_t j : positions) html += fmt::format("<td>{}</td>", cell(j));
      html += "</tr>\n";
    }
  }
  return wide_table("rows", html);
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
  const bool few = !model.record || std::reduce(model.record->sizes.begin(),
                                                model.record->sizes.end()) <= kMostIdentifiers;
  add(few ? 1 : 0, data::kIdentifierReason, data::kRowNumberReason);
  add(kMostAsides, data::kDescribedReason, data::kClassesReason);
  return positions;
}

std::string examples_section(Context& context, const Subject& subject, const Examples& examples,
                             const data::PagedTable& table) {
  std::string html =
      section("Typical rows",
              "The rows nearest to each center. Rows are counted from 1, without the header.",
              rows_html(context, subject, table, examples.typical, false));
  if (std::ranges::all_of(examples.farthest, &std::vector<ExampleRow>::empty)) return html;
  return html +
         section("Farthest rows",
                 "The rows that fit least. Look here for special cases and errors in the data.",
                 rows_html(context, subject, table, examples.farthest, true));
}

}  // namespace kentron::report
