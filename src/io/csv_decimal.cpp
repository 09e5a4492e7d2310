#include "io/csv_decimal.hpp"

#include <fmt/format.h>

#include <atomic>
#include <optional>

#include "io/csv_number.hpp"

namespace kentron::io {
namespace {

bool contains(std::string_view text, char byte) {
  return text.find(byte) != std::string_view::npos;
}

/// Nobody who writes $1,200 or £1,200 means 1.2.
bool is_in_thousands(std::string_view text, std::string_view unit) {
  return contains(text, ',') && (unit == "$" || unit == "£");
}

struct Evidence {
  std::optional<char> mark;
  /// The first number that has two readings.
  std::string doubt;
  Spot doubt_spot;
  std::size_t doubt_column = 0;
};

Evidence search(const CsvText& csv, const Passage& chunk, std::span<const std::size_t> columns) {
  const char delimiter = csv.delimiter();
  Evidence found;
  if (!contains(chunk.text, '.') && !contains(chunk.text, delimiter == ',' ? '"' : ','))
    return found;
  csv.for_each_row(chunk, [&](const Record& record) {
    for (std::size_t j = 0; j < columns.size() && !found.mark; ++j) {
      const std::string_view text = csv.cell(record, columns[j]).text;
      if (!contains(text, '.') && !contains(text, ',')) continue;
      const auto point = parse_amount(text, '.');
      const auto comma = parse_amount(text, ',');
      if (point.has_value() != comma.has_value()) found.mark = point ? '.' : ',';
      // 1.234 raises a doubt only among semicolons, which often come with decimal commas.
      const bool differ =
          point && comma && point->value != comma->value && !is_in_thousands(text, point->unit);
      if (differ && found.doubt.empty() && (delimiter == ';' || contains(text, ','))) {
        found.doubt = text;
        found.doubt_spot = chunk.spot(text.data());
        found.doubt_column = columns[j];
      }
    }
  });
  return found;
}

}  // namespace

char find_decimal_mark(const CsvText& csv, std::span<const std::size_t> columns) {
  if (csv.delimiter() == ',' && !csv.has_quotes()) return '.';
  Evidence first;
  csv.for_each_window([&](const CsvWindow& window) {
    if (first.mark) return;
    std::vector<Evidence> found(window.chunks.size());
    std::atomic<std::size_t> settled_by = found.size();
    for_each_chunk(found.size(), [&](std::size_t i) {
      if (i > settled_by) return;
      found[i] = search(csv, window.chunks[i], columns);
      if (found[i].mark) settled_by = i;
    });
    for (const Evidence& evidence : found) {
      if (!first.mark && (evidence.mark || first.doubt.empty())) first = evidence;
    }
  });
  const auto with_point = parse_amount(first.doubt, '.');
  const auto with_comma = parse_amount(first.doubt, ',');
  if (first.mark || !with_point || !with_comma) return first.mark.value_or('.');
  throw DataError(
      fmt::format("{}: '{}' could be {} or {}; say which with --decimal . or --decimal ,",
                  csv.place_of(first.doubt_spot, first.doubt_column), first.doubt,
                  with_point->value, with_comma->value));
}

}  // namespace kentron::io
