#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "data/dates.hpp"
#include "data/model.hpp"
#include "data/rows.hpp"
#include "data/texts.hpp"
#include "io/text.hpp"
#include "report/summary.hpp"

namespace kentron::report {
namespace {

using data::counted;

constexpr const char* kMissing = "missing";
constexpr std::size_t kMostClusters = 20;
constexpr std::size_t kMostNames = 5;
constexpr std::size_t kPageWidth = 100;

/// One column of the printed table: its heading, then a cell for each cluster shown.
using Cells = std::vector<std::string>;

std::size_t width_of(const Cells& cells) {
  std::size_t width = 0;
  for (const std::string& cell : cells) width = std::max(width, io::count_characters(cell));
  return width;
}

/// Enough places to tell the centers apart, and the same in each so that they line up.
void add_numbers(Cells& cells, const std::vector<double>& values) {
  double least = data::kGap;
  double most = data::kGap;
  for (const double value : values) {
    least = std::fmin(least, value);
    most = std::fmax(most, value);
  }
  const double largest = std::max(-least, most);
  const double spread = most - least > largest * 1e-9 ? most - least : largest;
  const double order = spread > 0 ? std::clamp(std::floor(std::log10(spread)), -9.0, 2.0) : 2;
  const int places = 2 - static_cast<int>(order);
  const bool is_extreme = largest >= 1e10 || places > 8;
  for (const double value : values) {
    // Scaling back leaves a 0 a little to one side, which must not show as -0.
    const double shown = std::abs(value) * std::pow(10, places) < 0.5 ? 0 : value;
    cells.push_back(std::isnan(value) ? kMissing
                    : is_extreme      ? fmt::format("{:.6g}", value)
                                      : fmt::format("{:.{}f}", shown, places));
  }
}

std::string category_text(const ModelColumn& column, std::size_t index) {
  const std::string& category = column.categories[index];
  return category.empty() ? "(blank)" : io::excerpt(category, 14);
}

/// A column of shares shows the largest.
Cells center_cells(const ModelColumn& column, const Matrix& centers, std::size_t offset,
                   std::size_t shown) {
  Cells cells{io::excerpt(column.name, 20)};
  std::vector<double> numbers;
  for (std::size_t i = 0; i < shown; ++i) {
    const auto own = centers.row(i).subspan(offset, column.feature.center_width());
    const auto top = std::max_element(own.begin(), own.end());
    if (column.role() == Role::numeric && !column.is_date) {
      numbers.push_back(*top);
    } else if (std::isnan(*top) || (column.feature.kind == Feature::Kind::shares && *top == 0)) {
      cells.emplace_back(kMissing);
    } else if (column.is_date) {
      cells.push_back(data::date_text(*top));
    } else if (column.feature.kind == Feature::Kind::mode) {
      cells.push_back(category_text(column, static_cast<std::size_t>(*top)));
    } else {
      cells.push_back(
          fmt::format("{} {:3.0f}%", category_text(column, top - own.begin()), 100 * *top));
    }
  }
  add_numbers(cells, numbers);
  return cells;
}

std::string cluster_table(const TableFit& fit) {
  const Matrix centers = own_centers(fit.model);
  const std::size_t shown = std::min(centers.rows, kMostClusters);
  std::vector<Cells> table{{"cluster"}, {"rows"}, {"share"}};
  for (std::size_t i = 0; i < shown; ++i) {
    table[0].push_back(fmt::to_string(i));
    table[1].push_back(fmt::format("{}", fmt::group_digits(fit.sizes[i])));
    table[2].push_back(fmt::format("{:.1f}%", 100.0 * fit.sizes[i] / fit.labels.size()));
  }
  std::size_t width = width_of(table[0]) + width_of(table[1]) + width_of(table[2]) + 4;
  const std::vector<std::size_t> used = fit.model.used();
  std::size_t j = 0;
  for (std::size_t offset = 0; j < used.size(); ++j) {
    const ModelColumn& column = fit.model.columns[used[j]];
    Cells cells = center_cells(column, centers, offset, shown);
    offset += column.feature.center_width();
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

/// The first few names, and how many more there are.
std::string listed(std::vector<std::string> names) {
  const std::size_t count = names.size();
  if (count > kMostNames) {
    names.resize(kMostNames);
    names.back() = fmt::format("and {} more", count - kMostNames + 1);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string left_out_lines(const TableModel& model) {
  std::map<std::string, std::vector<std::string>> names_by_reason;
  for (const ModelColumn& column : model.columns) {
    if (column.role() != Role::left_out) continue;
    names_by_reason[column.reason].push_back(io::excerpt(column.name, 20));
  }
  std::string text;
  for (const auto& [reason, names] : names_by_reason) {
    text += fmt::format("Left out: {} ({})\n", listed(names), reason);
  }
  return text;
}

std::string missing_lines(const TableFit& fit) {
  std::vector<std::size_t> used = fit.model.used();
  std::stable_sort(used.begin(), used.end(),
                   [&](std::size_t a, std::size_t b) { return fit.missing[a] > fit.missing[b]; });
  std::map<std::string_view, std::vector<std::string>> names_by_fate;
  for (const std::size_t j : used) {
    const ModelColumn& column = fit.model.columns[j];
    if (fit.missing[j] == 0) break;
    const std::string_view fate = std::isnan(column.fill)          ? "kept"
                                  : data::is_presence_flag(column) ? "taken as a category"
                                                                   : "filled with the mean or mode";
    names_by_fate[fate].push_back(
        fmt::format("{} ({})", io::excerpt(column.name, 20), fmt::group_digits(fit.missing[j])));
  }
  std::string text;
  for (const auto& [fate, names] : names_by_fate) {
    text += fmt::format("Missing, {}: {}\n", fate, listed(names));
  }
  return text;
}

}  // namespace

std::string summary_text(const TableFit& fit) {
  const TableModel& model = fit.model;
  const bool is_scaled = model.scaling != Scaling::none;
  return fmt::format("{} of {} and {} ({}, {} scaling)\n{} after {}; error {:.7g}{}\n{}{}\n{}",
                     counted(fit.sizes.size(), "cluster"), counted(fit.labels.size(), "row"),
                     counted(model.used().size(), "column"), name_of(model.metric),
                     is_scaled ? name_of(model.scaling) : "no",
                     fit.converged ? "Converged" : "Stopped by --max-iter",
                     counted(fit.iterations, "iteration"), fit.error,
                     is_scaled ? " in scaled units" : "", left_out_lines(model), missing_lines(fit),
                     cluster_table(fit));
}

}  // namespace kentron::report
