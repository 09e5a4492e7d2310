#include "io/csv_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/csv_number.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

struct Example {
  std::string_view cell;
  std::string_view unit;
};

/// The first cell in each unit.
using Examples = std::vector<Example>;

void add(Examples& examples, const Example& example) {
  const auto is_alike = [&](const Example& other) { return other.unit == example.unit; };
  if (std::none_of(examples.begin(), examples.end(), is_alike)) examples.push_back(example);
}

/// A bare number is taken to be in the currency of its column. Beside 15%, 20 could be 20% or not.
bool are_comparable(std::string_view one, std::string_view other) {
  return one == other || ((one.empty() || other.empty()) && one != "%" && other != "%");
}

void require_comparable(const CsvText& csv, std::size_t column, const Examples& examples) {
  for (std::size_t i = 1; i < examples.size(); ++i) {
    for (const Example& earlier : std::span(examples).first(i)) {
      if (are_comparable(earlier.unit, examples[i].unit)) continue;
      throw DataError(
          fmt::format("{}: '{}' is not in the unit of '{}' on line {}; correct it, or use --ignore",
                      csv.place_of(examples[i].cell, column), excerpt(examples[i].cell),
                      excerpt(earlier.cell), line_of(csv.text(), earlier.cell.data())));
    }
  }
}

}  // namespace

void require_one_unit(const CsvText& csv, std::span<const std::size_t> columns, char decimal) {
  if (columns.empty()) return;
  std::vector<std::vector<Examples>> by_chunk(csv.chunks().size());
  csv.for_each_chunk([&](std::size_t chunk) {
    by_chunk[chunk].resize(columns.size());
    csv.for_each_row(csv.chunks()[chunk], [&](const Record& record) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        const std::string_view cell = csv.cell(record, columns[j]).text;
        const auto amount = parse_amount(cell, decimal);
        if (amount && amount->value != 0) add(by_chunk[chunk][j], {cell, amount->unit});
      }
    });
  });
  for (std::size_t j = 0; j < columns.size(); ++j) {
    Examples examples;
    for (const auto& of_chunk : by_chunk) {
      for (const Example& example : of_chunk[j]) add(examples, example);
    }
    require_comparable(csv, columns[j], examples);
  }
}

}  // namespace kentron::io
