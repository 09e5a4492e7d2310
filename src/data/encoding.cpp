#include "data/encoding.hpp"

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "data/header.hpp"
#include "data/model.hpp"
#include "data/recoding.hpp"

namespace kentron::data {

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

CellError in_table_terms(const CellError& error, const TableModel& model, const Table& table,
                         Positions positions) {
  std::size_t reached = 0;
  for_each_used(model, [&](const ModelColumn&, std::size_t offset) {
    reached += offset <= error.column ? 1 : 0;
  });
  const bool fills = error.fault.starts_with("NaN");
  return {table, error.row, positions[reached - 1],
          error.fault + (fills ? "; to fill gaps, fit with --missing fill" : "")};
}

Encoder::Encoder(const TableModel& model, Positions positions, bool has_gaps)
    : plain_(model.plain),
      changes_(has_gaps),
      width_(plain_ ? center_width(model) : positions.size()) {
  for_each_used(model, [&](const ModelColumn& column, std::size_t) {
    const Feature& feature = column.feature;
    const std::size_t position = positions[steps_.size()];
    changes_ |= position != steps_.size() || feature.kind != Feature::Kind::number ||
                (plain_ && (feature.offset != 0 || feature.scale != 1));
    steps_.push_back({position, feature, column.fill});
  });
}

/// `row` has a cell for each step. Returns the end of what it wrote.
double* Encoder::encode_row(const double* row, double* out) const {
  for (const Step& step : steps_) {
    const double cell = *row++;
    const double value = std::isnan(cell) ? step.fill : cell;
    if (step.feature.kind == Feature::Kind::number) {
      *out++ = plain_ ? scaled(step.feature, value) : value;
    } else if (!plain_) {
      *out++ = value == kUnknown ? kGap : value;
    } else {
      std::fill_n(out, step.feature.categories, 0);
      if (value != kUnknown) out[index_in(value, step.feature.categories)] = 1;
      out += step.feature.categories;
    }
  }
  return out;
}

void Encoder::run(Context& context, const MatrixView& rows, double* out) const {
  context.parallel(rows.rows, 16 * width_, [&](const Share& share) {
    double* next = out + share.first * width_;
    std::vector<double> row(steps_.size());
    with_values(rows, [&](const auto* cells) {
      for (std::size_t i = share.first; i < share.end(); ++i) {
        for (std::size_t j = 0; j < row.size(); ++j)
          row[j] = cells[i * rows.columns + steps_[j].position];
        next = encode_row(row.data(), next);
      }
    });
  });
}

}  // namespace kentron::data
