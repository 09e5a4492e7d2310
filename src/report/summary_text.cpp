#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "data/scaling.hpp"
#include "io/text.hpp"
#include "report/summary.hpp"

namespace kentron::report {
namespace {

constexpr std::size_t kMostClusters = 20;
constexpr std::size_t kMostNames = 5;
constexpr std::size_t kPageWidth = 100;

/// One column of the printed table: its heading, then a cell for each cluster shown.
using Cells = std::vector<std::string>;

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::size_t width_of(const Cells& cells) {
  std::size_t width = 0;
  for (const std::string& cell : cells) width = std::max(width, io::count_characters(cell));
  return width;
}

Cells center_cells(const data::Column& column, const std::vector<double>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double largest = std::max(-*least, *most);
  // Enough places to tell the centers apart, and the same in each so that they line up.
  const double spread = *most - *least > largest * 1e-9 ? *most - *least : largest;
  const int places =
      spread > 0 ? std::max(0, 2 - static_cast<int>(std::floor(std::log10(spread)))) : 0;
  const bool is_extreme = largest >= 1e10 || places > 8;
  Cells cells{io::excerpt(column.name, 20)};
  for (const double value : values) {
    cells.push_back(is_extreme ? fmt::format("{:.6g}", value)
                               : fmt::format("{:.{}f}", value, places));
  }
  return cells;
}

std::string cluster_table(const data::Schema& schema, const Fit& fit) {
  const Matrix centers = to_own_units(schema, fit.model.centers);
  const std::size_t shown = std::min(centers.rows, kMostClusters);
  std::vector<Cells> table{{"cluster"}, {"rows"}, {"share"}};
  for (std::size_t i = 0; i < shown; ++i) {
    table[0].push_back(fmt::to_string(i));
    table[1].push_back(fmt::format("{}", fmt::group_digits(fit.sizes[i])));
    table[2].push_back(fmt::format("{:.1f}%", 100.0 * fit.sizes[i] / fit.labels.size()));
  }
  std::size_t width = width_of(table[0]) + width_of(table[1]) + width_of(table[2]) + 4;
  const std::vector<std::size_t> used = schema.used();
  std::size_t j = 0;
  for (; j < used.size(); ++j) {
    std::vector<double> values(shown);
    for (std::size_t i = 0; i < shown; ++i) values[i] = centers.row(i)[j];
    Cells cells = center_cells(schema.columns[used[j]], values);
    width += 2 + width_of(cells);
    if (width > kPageWidth) break;
    table.push_back(std::move(cells));
  }

  std::string text;
  for (std::size_t line = 0; line <= shown; ++line) {
    for (const Cells& cells : table) {
      const std::size_t gap = &cells == table.data() ? 0 : 2;
      text.append(gap + width_of(cells) - io::count_characters(cells[line]), ' ') += cells[line];
    }
    text += '\n';
  }
  std::vector<std::string> hidden;
  if (shown < centers.rows) hidden.push_back(counted(centers.rows - shown, "more cluster"));
  if (j < used.size()) hidden.push_back(counted(used.size() - j, "more column"));
  if (!hidden.empty()) {
    text += fmt::format("... and {}: see --centers or --json\n", fmt::join(hidden, " and "));
  }
  return text;
}

std::string left_out_lines(const data::Schema& schema) {
  std::map<std::string, std::vector<std::string>> names_by_reason;
  for (const data::Column& column : schema.columns) {
    if (column.role != data::Role::left_out) continue;
    names_by_reason[column.reason].push_back(io::excerpt(column.name, 20));
  }
  std::string text;
  for (auto& [reason, names] : names_by_reason) {
    const std::size_t count = names.size();
    if (count > kMostNames) {
      names.resize(kMostNames);
      names.back() = fmt::format("and {} more", count - kMostNames + 1);
    }
    text += fmt::format("Left out: {} ({})\n", fmt::join(names, ", "), reason);
  }
  return text;
}

}  // namespace

std::string summary_text(const data::Schema& schema, const Fit& fit) {
  const bool is_scaled = schema.scaling != data::Scaling::none;
  return fmt::format("{} of {} and {} ({}, {} scaling)\n{} after {}; error {:.7g}{}\n{}\n{}",
                     counted(fit.sizes.size(), "cluster"), counted(fit.labels.size(), "row"),
                     counted(schema.used().size(), "column"), name_of(fit.model.metric),
                     is_scaled ? name_of(schema.scaling) : "no",
                     fit.converged ? "Converged" : "Stopped by --max-iter",
                     counted(fit.iterations, "iteration"), fit.error,
                     is_scaled ? " in scaled units" : "", left_out_lines(schema),
                     cluster_table(schema, fit));
}

}  // namespace kentron::report
