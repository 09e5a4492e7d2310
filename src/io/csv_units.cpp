#include "io/csv_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/csv_number.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

struct Example {
  std::string cell;
  std::string unit;
  Spot spot;
};

/// The first cell in each unit.
using Examples = std::vector<Example>;

bool lacks(const Examples& examples, std::string_view unit) {
  return std::ranges::find(examples, unit, &Example::unit) == examples.end();
}

std::vector<Examples> examples_in(const CsvText& csv, const Passage& chunk,
                                  std::span<const std::size_t> columns, char decimal) {
  std::vector<Examples> found(columns.size());
  csv.for_each_row(chunk, [&](const Record& record) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const std::string_view cell = csv.cell(record, columns[j]).text;
      const auto amount = parse_amount(cell, decimal);
      if (!amount || amount->value == 0 || !lacks(found[j], amount->unit)) continue;
      found[j].push_back({std::string(cell), std::string(amount->unit), chunk.spot(cell.data())});
    }
  });
  return found;
}

/// A bare number is taken to be in the currency of its column. Beside 15%, 20 could be 20% or not.
bool are_comparable(std::string_view one, std::string_view other) {
  return one == other || ((one.empty() || other.empty()) && one != "%" && other != "%");
}

void require_comparable(const CsvText& csv, std::size_t column, const Examples& examples) {
  for (std::size_t i = 1; i < examples.size(); ++i) {
    for (const Example& earlier : std::span(examples).first(i)) {
      if (are_comparable(earlier.unit, examples[i].unit)) continue;
      throw DataError(fmt::format(
          "{}: '{}' is not in the unit of '{}' on line {}{}; correct it, or use --ignore",
          csv.place_of(examples[i].spot, column), excerpt(examples[i].cell), excerpt(earlier.cell),
          earlier.spot.line(),
          earlier.spot.part == examples[i].spot.part ? "" : " of " + earlier.spot.part->name));
    }
  }
}

}  // namespace

void require_one_unit(const CsvText& csv, std::span<const std::size_t> columns, char decimal) {
  if (columns.empty()) return;
  std::vector<Examples> examples(columns.size());
  csv.for_each_window([&](const CsvWindow& window) {
    std::vector<std::vector<Examples>> by_chunk(window.chunks.size());
    for_each_chunk(by_chunk.size(), [&](std::size_t i) {
      by_chunk[i] = examples_in(csv, window.chunks[i], columns, decimal);
    });
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (const auto& of_chunk : by_chunk) {
        for (const Example& example : of_chunk[j]) {
          if (lacks(examples[j], example.unit)) examples[j].push_back(example);
        }
      }
    }
  });
  for (std::size_t j = 0; j < columns.size(); ++j) require_comparable(csv, columns[j], examples[j]);
}

}  // namespace kentron::io
