#include "io/arff.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "data/rows.hpp"
#include "io/arff_tokens.hpp"
#include "io/limits.hpp"

namespace kentron::io {
namespace {

using Kind = ArffToken::Kind;

// Sparse rows are held dense, so a short file could ask for any amount of memory.
constexpr std::size_t kCellsAlwaysAllowed = std::size_t{1} << 24;
constexpr std::size_t kMostCellsPerByte = 64;

bool is_string(const Column& column) {
  return column.type == Column::Type::text && !column.declared;
}

/// Infinity if the text is not a number.
double to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  const bool is_whole = result.ec != std::errc::invalid_argument && result.ptr == end;
  return is_whole ? value : HUGE_VAL;
}

/// Turns lines into cells. The cell of a string holds its place in the text, until `list_strings`.
class RowReader {
 public:
  RowReader(const ArffHeader& header, std::string_view text)
      : header_(header), text_(text), labels_(header.columns.size()) {
    for (std::size_t j = 0; j < labels_.size(); ++j) {
      const Column& column = header.columns[j];
      for (const std::string& label : column.values) labels_[j].emplace(label, labels_[j].size());
      const bool lacks_first = column.type == Column::Type::text && column.values.empty();
      silent_row_.push_back(lacks_first ? data::kGap : 0);
    }
  }

  /// Returns the row's weight.
  [[gnu::flatten]] double read(std::string_view line, double* cells) const {
    check_row_length(line.size());
    ArffTokens tokens(line);
    if (tokens.more() && *tokens.position() == '{') {
      read_sparse(tokens, cells);
    } else {
      for (std::size_t j = 0; j < labels_.size(); ++j) cells[j] = read_cell(tokens, j);
    }
    return tokens.more() ? read_weight(tokens) : 1;
  }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] void refuse_cell(const ArffToken& token,
                                                          std::size_t j) const {
    const Column& column = header_.columns[j];
    std::string expected = "a finite number";
    if (!token.is_value()) {
      expected = "a value";
    } else if (column.declared) {
      expected = "a label that the header lists";
    } else if (column.type == Column::Type::date) {
      expected = fmt::format("a date of the form {}", excerpt(header_.dates.at(j).pattern()));
    }
    throw DataError(fmt::format("expected {} for '{}', but found {}", expected,
                                excerpt(column.name), token.shown()));
  }

  double read_cell(ArffTokens& tokens, std::size_t j) const {
    const char* const start = tokens.position();
    const ArffToken token = tokens.next();
    if (token.is_missing()) return data::kGap;
    if (!token.is_value()) refuse_cell(token, j);
    const Column& column = header_.columns[j];
    if (column.declared) {
      if (const auto found = labels_[j].find(token.text); found != labels_[j].end()) {
        return found->second;
      }
    } else if (column.type == Column::Type::number) {
      if (const double value = to_number(token.text); !std::isinf(value)) return value;
    } else if (is_string(column)) {
      return start - text_.data();
    } else if (const auto date = header_.dates.at(j).parse(token.text)) {
      return *date;
    }
    refuse_cell(token, j);
  }

  [[gnu::noinline]] void read_sparse(ArffTokens& tokens, double* cells) const {
    std::ranges::copy(silent_row_, cells);
    tokens.next();
    std::size_t least = 0;
    for (ArffToken index = tokens.next(); index.kind != Kind::close_brace; index = tokens.next()) {
      std::size_t j = 0;
      const char* end = index.text.data() + index.text.size();
      const auto result = std::from_chars(index.text.data(), end, j);
      if (result.ec != std::errc() || result.ptr != end || j >= labels_.size()) {
        throw DataError(fmt::format("expected an index from 0 to {} or '}}', but found {}",
                                    labels_.size() - 1, index.shown()));
      }
      if (j < least) {
        throw DataError(fmt::format("indices must rise, but {} follows {}", j, least - 1));
      }
      cells[j] = read_cell(tokens, j);
      least = j + 1;
    }
  }

  [[gnu::noinline]] double read_weight(ArffTokens& tokens) const {
    if (const ArffToken extra = tokens.next(); extra.kind != Kind::open_brace) {
      throw DataError(fmt::format("{} follows the value of the last attribute, '{}'", extra.shown(),
                                  excerpt(header_.columns.back().name)));
    }
    const double weight = to_number(tokens.next().text);
    if (!std::isfinite(weight) || weight < 0 || tokens.next().kind != Kind::close_brace ||
        tokens.more()) {
      throw DataError("a weight is a number of 0 or more, in braces at the end of the row");
    }
    return weight;
  }

  const ArffHeader& header_;
  std::string_view text_;
  std::vector<std::unordered_map<std::string_view, double>> labels_;
  /// What a sparse row holds where it says nothing.
  std::vector<double> silent_row_;
};

/// Lists a column's strings as they first occur, and turns its cells from places into indices.
std::vector<std::string> list_strings(std::string_view text, double* cell, std::size_t rows,
                                      std::size_t stride) {
  std::vector<std::string> values;
  std::unordered_map<std::string, std::size_t> indices;
  for (std::size_t i = 0; i < rows; ++i) {
    const double place = cell[i * stride];
    if (std::isnan(place)) continue;
    ArffTokens tokens(text.substr(static_cast<std::size_t>(place)));
    const auto [entry, is_new] =
        indices.try_emplace(std::string(tokens.next().text), values.size());
    if (is_new) values.push_back(entry->first);
    cell[i * stride] = entry->second;
  }
  return values;
}

}  // namespace

Arff::Arff(Bytes text) : text_(std::move(text)), header_(read_arff_header(text_.view)) {
  table_.columns = header_.columns;
  find_rows();
  read_rows();
}

void Arff::find_rows() {
  std::string_view rest = text().substr(header_.data_line.data() - text().data());
  take_line(rest);
  const std::size_t width = table_.columns.size();
  const std::size_t most_rows =
      std::max(kCellsAlwaysAllowed, kMostCellsPerByte * text().size()) / width;
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    if (ArffTokens(line).more()) rows_.push_back(line);
    if (rows_.size() > most_rows) {
      throw DataError(
          fmt::format("line {}: these rows are too sparse to be held as a table of {} columns",
                      line_of_row(most_rows), width));
    }
  }
}

void Arff::read_rows() {
  const std::size_t width = table_.columns.size();
  const data::Rows cells = data::Rows::allocate(rows_.size(), width);
  std::vector<double> weights(rows_.size());
  const RowReader reader(header_, text());
  const auto read_row = [&](std::size_t i) {
    weights[i] = reader.read(rows_[i], cells.writable + i * width);
  };
  try {
    tbb::parallel_for(std::size_t{0}, rows_.size(), read_row);
  } catch (const DataError&) {
    // Threads meet faults in any order, and the user is to hear of the first.
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      about_line(text(), rows_[i], [&] { read_row(i); });
    }
    throw;
  }
  tbb::parallel_for(std::size_t{0}, width, [&](std::size_t j) {
    Column& column = table_.columns[j];
    if (is_string(column) && !rows_.empty()) {
      column.values = list_strings(text(), cells.writable + j, rows_.size(), width);
    }
  });
  table_.cells = cells.view;
  table_.owner = cells.owner;
  if (std::ranges::any_of(weights, [](double weight) { return weight != 1; })) {
    table_.weights = std::move(weights);
  }
}

std::size_t Arff::line_of_row(std::size_t row) const { return line_of(text(), rows_[row].data()); }

bool Arff::is_sparse(std::size_t row) const {
  return ArffTokens(rows_[row]).next().kind == Kind::open_brace;
}

std::string Arff::row_with(std::size_t row, std::span<const std::string> values) const {
  const std::string_view line = rows_[row];
  const bool sparse = is_sparse(row);
  ArffTokens tokens(line);
  if (sparse) tokens.next();
  const char* const first = tokens.position();
  const char* end = first;
  while (tokens.next().is_value()) end = tokens.position();

  std::string longer(line.data(), end);
  for (std::size_t j = 0; j < values.size(); ++j) {
    if (j > 0 || end != first) longer += ',';
    if (sparse) longer += fmt::format("{} ", table_.columns.size() + j);
    longer += arff_quoted(values[j]);
  }
  return longer.append(line.substr(end - line.data()));
}

}  // namespace kentron::io
