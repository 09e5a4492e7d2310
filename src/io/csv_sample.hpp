#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/csv_cells.hpp"
#include "io/passage.hpp"

namespace kentron::io {

bool is_filled(const Cell& cell);
bool is_number(const Cell& cell);
/// Neither a number nor a gap.
bool is_text(const Cell& cell);

std::size_t count_cells(const Record& record, bool (*test)(const Cell&));

bool is_comment(const Record& record);

/// What one column holds below the first of the records.
struct Below {
  Below(std::span<const Record> records, std::size_t column);

  std::size_t numbers = 0;
  std::size_t words = 0;
  bool has_fractions = false;
  bool has_quotes = false;
  /// Whether the first record's cell comes again, other than in a copy of that whole record.
  bool repeats_first = false;
};

/// The first records of a text, as one delimiter splits them.
struct Sample {
  /// With no delimiter, the one that leaves the most numbers whole: 1,5;2,5 is split at ';'.
  static Sample of(std::string_view text, std::optional<char> delimiter);

  Sample(std::string_view text, char delimiter_to_try, std::size_t most_records = 200);

  [[nodiscard]] bool fits(const Record& record) const {
    return record.filled_width() <= width && width <= record.cells.size();
  }

  /// For each cell that is empty in all the records below the titles, adds the first later record
  /// that fills it. The sample was taken from `head`, and the whole of its part is searched.
  void add_late_values(std::size_t titles, const Passage& head, const Memory& memory);

  /// The number of records that start before this offset.
  [[nodiscard]] std::size_t count_before(const Passage& head, std::size_t offset) const;

  char delimiter;
  std::vector<Record> records;
  /// The text after the records.
  std::string_view rest;
  /// The text of the late records, by its offset.
  std::map<std::size_t, std::string> late;
  std::size_t usual_size = 0;
  /// `usual_size` without trailing empty columns.
  std::size_t width = 0;
  std::size_t regular_records = 0;
  std::size_t digits_in_numbers = 0;
};

}  // namespace kentron::io
