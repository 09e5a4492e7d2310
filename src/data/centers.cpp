#include "data/centers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "data/encoding.hpp"
#include "data/header.hpp"
#include "data/model.hpp"

namespace kentron {
namespace {

std::string share_name(const ModelColumn& column, std::size_t category) {
  return fmt::format("{}={}", column.name, column.categories[category]);
}

template <class Convert>
Matrix convert_numbers(const TableModel& model, Matrix centers, const Convert& convert) {
  if (!model.plain) return centers;
  data::for_each_used(model, [&](const ModelColumn& column, std::size_t offset) {
    for (std::size_t i = 0; column.role() == Role::numeric && i < centers.rows; ++i) {
      centers.row(i)[offset] = convert(column.feature, centers.row(i)[offset]);
    }
  });
  return centers;
}

/// The model with a numeric column for each share that the header names, and for each used column
/// of the result, where its values start in a center.
std::pair<TableModel, std::vector<std::size_t>> spread_shares(const TableModel& model,
                                                              const data::Header& header) {
  std::vector<std::string> names;
  data::for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    if (column.feature.kind != Feature::Kind::shares) return;
    for (std::size_t i = 0; i < column.categories.size(); ++i) {
      names.push_back(share_name(column, i));
    }
  });
  const auto found = header.find(names);
  auto share = found.begin();
  TableModel spread{.columns = {}, .named = model.named, .na = model.na};
  std::vector<std::size_t> offsets;
  std::size_t offset = 0;
  for (const ModelColumn& column : model.columns) {
    const bool is_used = column.role() != Role::left_out;
    const std::size_t before = spread.columns.size();
    if (is_used && column.feature.kind == Feature::Kind::shares) {
      for (std::size_t i = 0; i < column.categories.size(); ++i) {
        const std::optional<std::size_t> position = *share++;
        if (!position) continue;
        spread.columns.push_back({.name = header.names[*position], .fill = 0});
        offsets.push_back(offset + i);
      }
    }
    if (spread.columns.size() == before) {
      spread.columns.push_back(column);
      if (is_used) offsets.push_back(offset);
    }
    if (is_used) offset += column.feature.center_width();
  }
  return {spread, offsets};
}

}  // namespace

Matrix own_centers(const TableModel& model) {
  data::check_model(model);
  return convert_numbers(model, model.centers, [](const Feature& feature, double value) {
    return value * feature.scale + feature.offset;
  });
}

Table centers_table(const TableModel& model) {
  const auto centers = std::make_shared<const Matrix>(own_centers(model));
  Table table{{}, centers->view(), centers};
  data::for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    if (column.feature.kind == Feature::Kind::number) {
      table.columns.push_back({column.name});
    } else if (column.feature.kind == Feature::Kind::mode) {
      table.columns.push_back({column.name, Column::Type::text, column.categories, true});
    } else {
      for (std::size_t i = 0; i < column.categories.size(); ++i) {
        table.columns.push_back({share_name(column, i)});
      }
    }
  });
  return table;
}

namespace data {

Matrix centers_in(Context& context, const TableModel& model, const Table& table) {
  const std::size_t width = center_width(model);
  if (table.vectors && table.columns.size() == width) return widened(Rows::of(table).view);
  const auto [spread, offsets] = spread_shares(model, Header::of(table));
  const Conformed given = conform(context, spread, table);
  const std::vector<std::size_t> used = spread.used();
  Matrix centers(table.cells.rows, width);
  for (std::size_t j = 0; j < used.size(); ++j) {
    const ModelColumn& column = spread.columns[used[j]];
    if (const auto& unseen = given.first_unseen[j]) {
      throw CellError(table, unseen->first, given.positions[j],
                      fmt::format("no row of the data has the category '{:.40}'", unseen->second));
    }
    for (std::size_t i = 0; i < centers.rows; ++i) {
      const double cell = value_at(given.rows.view, i, given.positions[j]);
      const double value = std::isnan(cell) ? column.fill : cell;
      if (column.feature.kind != Feature::Kind::shares) {
        centers.row(i)[offsets[j]] = value;
      } else if (!std::isnan(value)) {
        centers.row(i)[offsets[j] + index_in(value, column.categories.size())] = 1;
      }
    }
  }
  return centers;
}

Matrix to_model_units(const TableModel& model, Matrix centers) {
  if (centers.columns != center_width(model)) {
    throw DataError(fmt::format("the starting centers have {} values each, but must have {}",
                                centers.columns, center_width(model)));
  }
  return convert_numbers(model, std::move(centers), scaled);
}

}  // namespace data
}  // namespace kentron
