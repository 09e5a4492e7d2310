#include "data/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/buffer.hpp"
#include "data/header.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"

namespace kentron::data {
namespace {

/// The work on one column.
struct Step {
  Feature feature;
  double fill;
};

/// `row` has a cell for each step. Returns the end of what it wrote.
double* encode_row(std::span<const Step> steps, bool plain, const double* row, double* out) {
  for (const Step& step : steps) {
    const double cell = *row++;
    const double value = std::isnan(cell) ? step.fill : cell;
    if (step.feature.kind == Feature::Kind::number) {
      *out++ = plain ? scaled(step.feature, value) : value;
    } else if (!plain) {
      *out++ = value == kUnknown ? kGap : value;
    } else {
      std::fill_n(out, step.feature.categories, 0);
      if (value != kUnknown) out[index_in(value, step.feature.categories)] = 1;
      out += step.feature.categories;
    }
  }
  return out;
}

}  // namespace

Conformed conform(Context& context, const TableModel& model, const Table& table) {
  Conformed conformed{Rows::of(table), match_columns(model, Header::of(table))};
  if (table.cells.rows == 0) throw DataError("there are no rows");
  const Gaps gaps(model.na);
  std::vector<Recoding> recodings;
  for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    const std::size_t j = conformed.positions[recodings.size()];
    const Recoding& recoding = recodings.emplace_back(table.columns[j], j, column, gaps);
    auto& unseen = conformed.first_unseen.emplace_back();
    if (column.role() == Role::numeric) return require_numbers(table, recoding, false);
    if (const auto row = recoding.first_unknown(table)) unseen = {*row, cell_text(table, *row, j)};
  });
  conformed.rows = recode(context, conformed.rows, recodings);
  return conformed;
}

Rows encode(Context& context, const TableModel& model, const Rows& rows, Positions positions,
            bool has_gaps) {
  const MatrixView& view = rows.view;
  std::vector<Step> steps;
  bool changes = has_gaps || positions.size() != view.columns;
  for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    const Feature& feature = column.feature;
    changes |= positions[steps.size()] != steps.size() || feature.kind != Feature::Kind::number ||
               (model.plain && (feature.offset != 0 || feature.scale != 1));
    steps.push_back({feature, column.fill});
  });
  if (!changes) return {view, rows.owner};

  const std::size_t width = model.plain ? center_width(model) : steps.size();
  const bool in_place = rows.writable != nullptr && width <= view.columns;
  Rows encoded = in_place ? rows : Rows::allocate(view.rows, width);
  // In place, each share packs its rows at its own start, and the shares are then moved together.
  const std::size_t room = encoded.view.columns;
  const std::size_t share_size = context.share_size(view.rows, 16 * width);
  context.for_each_share(view.rows, share_size, [&](const Share& share) {
    double* out = encoded.writable + share.first * room;
    std::vector<double> row(steps.size());
    with_values(view, [&](const auto* cells) {
      for (std::size_t i = share.first; i < share.end(); ++i) {
        for (std::size_t j = 0; j < row.size(); ++j)
          row[j] = cells[i * view.columns + positions[j]];
        out = encode_row(steps, model.plain, row.data(), out);
      }
    });
  });
  for (std::size_t first = share_size; width < room && first < view.rows; first += share_size) {
    std::memmove(encoded.writable + first * width, encoded.writable + first * room,
                 std::min(share_size, view.rows - first) * width * sizeof(double));
  }
  encoded.view.columns = width;
  return encoded;
}

}  // namespace kentron::data
