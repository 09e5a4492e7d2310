#include "data/recoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/buffer.hpp"
#include "data/dates.hpp"
#include "data/spelling.hpp"

namespace kentron::data {
namespace {

/// Finds a category in another spelling, unless two could be meant.
class ByKey {
 public:
  explicit ByKey(const std::vector<std::string>& categories) {
    for (std::size_t i = 0; i < categories.size(); ++i) {
      const auto [entry, is_new] = indices_.emplace(category_key(categories[i]), i);
      if (!is_new) entry->second = kUnknown;
    }
  }

  [[nodiscard]] double index_of(std::string_view text) const {
    const auto found = indices_.find(category_key(text));
    return found != indices_.end() ? found->second : kUnknown;
  }

 private:
  std::unordered_map<std::string, double> indices_;
};

/// Lets 0.1 find the category that a float32 column holds for it, and the reverse. Whole numbers
/// are left alone, since a long code would round to another.
void add_float32_twins(std::unordered_map<double, double>& by_number) {
  const std::map<double, double> exact(by_number.begin(), by_number.end());
  for (const auto& [number, index] : exact) {
    if (number == std::trunc(number)) continue;
    const auto narrow = static_cast<float>(number);
    const double twin =
        narrow == number ? number_in(fmt::to_string(narrow)).value_or(number) : narrow;
    if (twin != std::trunc(twin)) by_number.emplace(twin, index);
  }
}

}  // namespace

Recoding::Recoding(const Column& column, std::size_t position, const Gaps& gaps)
    : position_(position), gaps_(&gaps) {
  if (column.type != Column::Type::text) return;
  kind_ = Kind::by_index;
  // A source that declares its categories has marked its gaps, so that NA may be North America.
  const Gaps given({.given = gaps.na.given, .usual = false});
  for (const std::string& value : column.values) {
    const bool is_gap = (column.declared ? given : gaps).among_words(value);
    by_index_.push_back(is_gap ? kGap : static_cast<double>(by_index_.size()));
  }
}

Recoding::Recoding(const Column& column, std::size_t position, const ModelColumn& target,
                   const Gaps& gaps)
    : Recoding(column, position, gaps) {
  if (column.type == Column::Type::many) {
    throw DataError(fmt::format("column '{}' holds texts that were not read", column.name));
  }
  if (target.feature.kind == Feature::Kind::number) {
    list_numbers(column, target.is_date);
  } else {
    list_categories(column, target.categories);
  }
}

void Recoding::list_numbers(const Column& column, bool dates) {
  for (std::size_t i = 0; i < by_index_.size(); ++i) {
    const std::string& text = column.values[i];
    const auto date = dates ? parse_iso_date(text) : std::nullopt;
    by_index_[i] =
        gaps_->among_numbers(text) ? kGap : date.value_or(number_in(text).value_or(kUnknown));
  }
}

void Recoding::list_categories(const Column& column, const std::vector<std::string>& categories) {
  const bool is_text = kind_ == Kind::by_index;
  if (!is_text) kind_ = Kind::by_number;
  // The fit read such a column as numbers, among which - and None are gaps.
  const bool flags_a_number =
      categories.size() == 2 && categories[1].empty() && number_in(categories[0]);
  std::unordered_map<std::string_view, double> by_text;
  for (std::size_t i = 0; i < categories.size(); ++i) {
    by_text.emplace(categories[i], i);
    const auto number = is_text ? category_number(categories[i]) : number_in(categories[i]);
    if (number) by_number_.emplace(*number, i);
  }
  add_float32_twins(by_number_);
  std::optional<ByKey> by_key;
  for (std::size_t i = 0; i < by_index_.size(); ++i) {
    const std::string& text = column.values[i];
    if (const auto same = by_text.find(text); same != by_text.end()) {
      by_index_[i] = same->second;
    } else if (flags_a_number && gaps_->among_numbers(text)) {
      by_index_[i] = kGap;
    } else if (!std::isnan(by_index_[i])) {
      const auto equal = by_number_.find(category_number(text).value_or(kGap));
      if (equal == by_number_.end() && !by_key) by_key.emplace(categories);
      by_index_[i] = equal != by_number_.end() ? equal->second : by_key->index_of(text);
    }
  }
}

bool Recoding::changes_nothing() const {
  if (kind_ != Kind::by_index) return kind_ == Kind::numbers && !gaps_->has_numbers();
  for (std::size_t i = 0; i < by_index_.size(); ++i) {
    if (by_index_[i] != static_cast<double>(i)) return false;
  }
  return true;
}

double Recoding::operator()(double cell) const {
  if (std::isnan(cell)) return kGap;
  if (kind_ == Kind::by_index) return by_index_[index_in(cell, by_index_.size())];
  if (gaps_->includes(cell)) return kGap;
  if (kind_ == Kind::numbers) return cell;
  const auto found = by_number_.find(cell);
  return found != by_number_.end() ? found->second : kUnknown;
}

std::optional<std::size_t> Recoding::first_unknown(const Table& table) const {
  if (kind_ != Kind::by_number && std::count(by_index_.begin(), by_index_.end(), kUnknown) == 0) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < table.cells.rows; ++i) {
    if ((*this)(value_at(table.cells, i, position_)) == kUnknown) return i;
  }
  return std::nullopt;
}

Rows recode(Context& context, const Rows& rows, std::span<const Recoding> recodings) {
  if (std::ranges::all_of(recodings, &Recoding::changes_nothing)) return rows;
  Rows recoded =
      rows.writable != nullptr ? rows : Rows::allocate(rows.view.rows, rows.view.columns);
  recode_into(context, rows.view, recodings, recoded.writable);
  return recoded;
}

void recode_into(Context& context, const MatrixView& rows, std::span<const Recoding> recodings,
                 double* out) {
  std::vector<const Recoding*> needed;
  for (const Recoding& recoding : recodings) {
    if (!recoding.changes_nothing()) needed.push_back(&recoding);
  }
  const std::size_t width = rows.columns;
  context.parallel(rows.rows, 16 * width, [&](const Share& share) {
    for (std::size_t i = share.first; i < share.end(); ++i) {
      double* const row = out + i * width;
      if (out != rows.data) {
        with_values(rows, [&](const auto* cells) { std::copy_n(cells + i * width, width, row); });
      }
      for (const Recoding* recoding : needed) {
        row[recoding->position()] = (*recoding)(row[recoding->position()]);
      }
    }
  });
}

void require_numbers(const Table& table, const Recoding& recoding, bool fitting) {
  const std::size_t j = recoding.position();
  if (const auto row = recoding.first_unknown(table)) {
    throw CellError(table, *row, j,
                    stray_word_fault(cell_text(table, *row, j), table.columns[j].name, fitting));
  }
}

std::optional<double> category_number(std::string_view text) {
  const auto number = number_in(text);
  return number && std::abs(*number) < 0x1p53 ? number : std::nullopt;
}

std::string cell_text(const Table& table, std::size_t row, std::size_t column) {
  const double cell = value_at(table.cells, row, column);
  const std::vector<std::string>& values = table.columns[column].values;
  if (table.columns[column].type != Column::Type::text) return text_of(cell);
  return values[index_in(cell, values.size())];
}

}  // namespace kentron::data
