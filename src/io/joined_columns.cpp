#include "io/joined_columns.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "data/rows.hpp"
#include "data/text_roles.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

using Type = Column::Type;

std::string_view content_of(Type type) {
  return type == Type::number ? "numbers" : type == Type::date ? "dates" : "text";
}

std::vector<std::string> names_of(const PartColumns& part) {
  std::vector<std::string> names(part.columns.size());
  std::ranges::transform(part.columns, names.begin(), &Column::name);
  return names;
}

void mark_values(std::vector<bool>& has_values, const MatrixView& cells) {
  for (std::size_t j = 0; j < cells.columns; ++j) {
    for (std::size_t i = 0; i < cells.rows && !has_values[j]; ++i) {
      has_values[j] = !std::isnan(data::value_at(cells, i, j));
    }
  }
}

}  // namespace

PartColumns PartColumns::of(std::vector<Column> columns, const MatrixView& cells) {
  PartColumns part{std::move(columns), std::vector<bool>(cells.columns)};
  mark_values(part.has_values, cells);
  return part;
}

PartColumns PartColumns::of(const data::PagedTable& table, const Memory& memory) {
  PartColumns part{table.head.columns, std::vector<bool>(table.head.columns.size())};
  table.cells.for_each_window(
      memory, 0, [&](const Window& window) { mark_values(part.has_values, window.rows); });
  return part;
}

void Restatement::add(std::size_t column, std::vector<double> meanings) {
  double index = 0;
  const auto stays = [&index](double meaning) { return meaning == index++; };
  if (!std::ranges::all_of(meanings, stays)) columns_.emplace_back(column, std::move(meanings));
}

void Restatement::apply(const Window& cells) const {
  if (columns_.empty()) return;
  using Range = tbb::blocked_range<std::size_t>;
  constexpr std::size_t kLeastRows = 1 << 14;
  tbb::parallel_for(Range(0, cells.rows.rows, kLeastRows), [&](const Range& rows) {
    for (std::size_t i = rows.begin(); i < rows.end(); ++i) {
      for (const auto& [j, meanings] : columns_) {
        double& cell = cells.values()[i * cells.rows.columns + j];
        if (!std::isnan(cell)) cell = meanings[data::index_in(cell, meanings.size())];
      }
    }
  });
}

void Restatement::apply(const PagedRows& cells, const Memory& memory) const {
  if (columns_.empty()) return;
  cells.for_each_window(memory, 0, [this](const Window& window) { apply(window); });
}

JoinedColumns::JoinedColumns(std::span<const Wanted> wanted, const NaValues& na)
    : wanted_(wanted), gaps_(na), listings_(wanted.size()) {
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    for (const std::string& category : wanted[j].categories) {
      listings_[j].known.emplace(spelling_key(category), &category);
    }
  }
}

JoinedColumns::Changes JoinedColumns::add(const PartColumns& part) {
  if (joined_.columns.empty()) {
    for (const Column& column : part.columns) joined_.columns.push_back({column.name, column.type});
    joined_.has_values.resize(part.columns.size());
  }
  require_same_names(names_of(part), names_of(joined_));
  Changes changes;
  for (std::size_t j = 0; j < part.columns.size(); ++j) {
    add_column(j, part.columns[j], part.has_values[j], changes);
  }
  return changes;
}

void JoinedColumns::add_column(std::size_t j, const Column& column, bool has_values,
                               Changes& changes) {
  Column& joined = joined_.columns[j];
  if (column.type != joined.type && !has_values) return;
  if (column.type != joined.type && !joined_.has_values[j]) {
    joined = {column.name, column.type};
    listings_[j].indices.clear();
  }
  joined_.has_values[j] = joined_.has_values[j] || has_values;
  // Unless they are asked for, dates are left out just as many texts are.
  const bool may_be_unlisted = wanted_[j].as == Wanted::As::guess;
  if (column.type != joined.type &&
      (!may_be_unlisted || column.type == Type::number || joined.type == Type::number)) {
    throw DataError(fmt::format("column '{}' holds {}, but {} in the parts before",
                                excerpt(column.name), content_of(column.type),
                                content_of(joined.type)));
  }
  joined.declared |= column.declared;
  if (joined.type != Type::text) return changes.of_part.add(j, unlisted(column.values));

  const std::size_t earlier = joined.values.size();
  std::vector<double> indices = list(j, column);
  const bool are_many = may_be_unlisted && !joined.declared && !listings_[j].has_numbers &&
                        joined.values.size() > data::kMostListed;
  if (column.type == Type::text && !are_many) return changes.of_part.add(j, std::move(indices));
  changes.of_part.add(j, unlisted(column.values));
  changes.of_earlier_parts.add(j, unlisted(std::span(joined.values).first(earlier)));
  joined = {column.name, are_many ? type_if_unlisted(joined) : column.type};
  listings_[j] = {};
}

std::vector<double> JoinedColumns::list(std::size_t j, const Column& column) {
  std::vector<std::string>& values = joined_.columns[j].values;
  Listing& listing = listings_[j];
  std::vector<double> indices;
  for (const std::string& value : column.values) {
    const auto [entry, is_new] = listing.indices.try_emplace(spelling_key(value), values.size());
    indices.push_back(static_cast<double>(entry->second));
    if (!is_new) continue;
    const auto same = listing.known.find(entry->first);
    // A cell of only invisible characters looks blank, and is.
    values.push_back(entry->first.empty()          ? ""
                     : same != listing.known.end() ? *same->second
                                                   : value);
    listing.has_numbers = listing.has_numbers || data::is_number_or_amount(value);
  }
  return indices;
}

std::vector<double> JoinedColumns::unlisted(std::span<const std::string> values) const {
  std::vector<double> meanings;
  for (const std::string& value : values) {
    meanings.push_back(gaps_.among_words(value) ? data::kGap : 0);
  }
  return meanings;
}

Type JoinedColumns::type_if_unlisted(const Column& column) const {
  std::vector<data::Value> words;
  for (const std::string& value : std::span(column.values).first(data::kMostListed + 1)) {
    if (!gaps_.among_words(value)) words.push_back({value, 1});
  }
  return data::are_dates(words) ? Type::date : Type::many;
}

void require_same_names(std::span<const std::string> names, std::span<const std::string> earlier) {
  const auto [own, other] = std::ranges::mismatch(names, earlier);
  if (own == names.end() && other == earlier.end()) return;
  if (own == names.end()) {
    throw DataError(fmt::format("column '{}' of the parts before is missing", excerpt(*other)));
  }
  if (other == earlier.end()) {
    throw DataError(fmt::format("column '{}' is not in the parts before", excerpt(*own)));
  }
  throw DataError(fmt::format("column {} is named '{}', but '{}' in the parts before",
                              own - names.begin() + 1, excerpt(*own), excerpt(*other)));
}

void restate(data::PagedTable& part, const PartColumns& joined, std::span<const Wanted> wanted,
             const NaValues& na, const Memory& memory) {
  JoinedColumns all(wanted, na);
  all.add(joined);
  all.add(PartColumns::of(part, memory)).of_part.apply(part.cells, memory);
  part.head.columns = joined.columns;
}

}  // namespace kentron::io
