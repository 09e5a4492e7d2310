#include "weka/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "data/text_roles.hpp"
#include "io/arff.hpp"
#include "io/arff_tokens.hpp"
#include "io/output.hpp"
#include "io/source.hpp"
#include "io/text.hpp"
#include "weka/layout.hpp"

namespace kentron::weka {
namespace {

Dataset from_arff(const io::Arff& arff) {
  Dataset data{.table = arff.table(), .is_arff = true};
  for (std::size_t i = 0; i < data.table.cells.rows; ++i) data.sparse.push_back(arff.is_sparse(i));
  for (const auto& [column, pattern] : arff.header().dates) {
    data.dates[data.table.columns[column].name] = pattern;
  }
  return data;
}

void set_cells(Table& table, Matrix cells) {
  const auto held = std::make_shared<const Matrix>(std::move(cells));
  table.cells = held->view();
  table.owner = held;
}

/// Makes labels of a few whole numbers, in the order in which they appear. False for any others.
bool make_nominal(Column& column, std::span<double> cells) {
  std::vector<double> codes;
  for (double& cell : cells) {
    if (std::isnan(cell)) continue;
    const std::size_t label = std::ranges::find(codes, cell) - codes.begin();
    if (cell != std::trunc(cell) || label == data::kMostCategories) return false;
    if (label == codes.size()) codes.push_back(cell);
    cell = static_cast<double>(label);
  }
  column.type = Column::Type::text;
  for (const double code : codes) column.values.push_back(data::text_of(code));
  return !codes.empty();
}

}  // namespace

io::Bytes read_text(const std::string& path) {
  io::Bytes bytes = io::read_file(path);
  try {
    return io::decode(bytes, "");
  } catch (const DataError&) {
    if (bytes.view.find('\0') != std::string_view::npos) {
      throw DataError("this is not ARFF or CSV text in UTF-8");
    }
    return io::decode(bytes, "ISO-8859-1");
  }
}

Dataset Dataset::parse(const std::string& path, const io::Bytes& text) {
  if (io::has_extension(path, ".arff") || io::is_arff(text.view)) return from_arff(io::Arff(text));
  const auto source = io::open_source(path, text);
  Dataset data{.table = io::read_whole(*source)};
  data.sparse.resize(data.table.cells.rows);
  data.notes = source->notes();
  return data;
}

void Dataset::check_clusterable(bool allow_dates) const {
  if (table.cells.rows == 0) throw DataError("there are no rows");
  if (table.columns.empty()) throw DataError("no column is left beside the class");
  for (const Column& column : table.columns) {
    if (column.type == Column::Type::date && !allow_dates) {
      throw DataError(fmt::format("'{}' holds dates; -do-not-check-capabilities lets them through",
                                  io::excerpt(column.name)));
    }
    if (column.declared && column.values.empty()) {
      throw DataError(fmt::format("'{}' has no labels", io::excerpt(column.name)));
    }
    if (is_nominal(column) && is_arff && !column.declared) {
      throw DataError(fmt::format(
          "'{}' is a string attribute, which SimpleKMeans does not take; `kentron fit` does",
          io::excerpt(column.name)));
    }
  }
}

Table Dataset::remove_classes(std::size_t column) {
  Table removed{.columns = {table.columns[column]}, .cells = {}};
  Column& about = removed.columns[0];
  Matrix cells = copy_columns(table.cells, {&column, 1});
  // CSV cannot declare that codes such as 0 and 1 are labels.
  if (!is_nominal(about) && (is_arff || !make_nominal(about, cells.values))) {
    throw DataError(fmt::format("the class, '{}', is not nominal; {}", io::excerpt(about.name),
                                is_arff ? "declare its labels, as in {0,1}"
                                        : "-c takes a column of words or of a few whole numbers"));
  }
  set_cells(removed, std::move(cells));
  std::vector<std::size_t> others = data::all_positions(table.columns.size());
  others.erase(others.begin() + column);
  set_cells(table, copy_columns(table.cells, others));
  table.columns.erase(table.columns.begin() + column);
  return removed;
}

std::string Dataset::cell_text(double cell, std::size_t column) const {
  if (std::isnan(cell)) return "?";
  const Column& about = table.columns[column];
  if (is_nominal(about)) {
    return io::arff_quoted(about.values[static_cast<std::size_t>(cell)]);
  }
  const auto date = dates.find(about.name);
  return date == dates.end() ? rounded(cell, 6) : io::arff_quoted(date->second.format(cell));
}

std::string Dataset::row_text(std::span<const double> cells,
                              std::optional<std::size_t> like) const {
  const bool is_sparse = like && sparse[*like];
  std::vector<std::string> parts;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (!is_sparse) {
      parts.push_back(cell_text(cells[j], j));
    } else if (cells[j] != 0) {
      parts.push_back(fmt::format("{} {}", j, cell_text(cells[j], j)));
    }
  }
  std::string text = fmt::to_string(fmt::join(parts, ","));
  if (is_sparse) text = fmt::format("{{{}}}", text);
  const double weight = like && !table.weights.empty() ? table.weights[*like] : 1;
  return weight == 1 ? text : fmt::format("{},{{{}}}", text, rounded(weight, 6));
}

}  // namespace kentron::weka
