#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/csv_cells.hpp"
#include "io/passage.hpp"

namespace kentron::io {

/// What the user has said about a text file. The rest is worked out from the file.
struct CsvOptions {
  std::string encoding{};
  std::optional<char> delimiter{};
  std::optional<char> decimal{};
  std::optional<bool> header{};
  /// The number of lines above the table.
  std::optional<std::size_t> skip{};
  /// In a workbook; empty means the fullest.
  std::string sheet{};
};

/// Where the table is in one part's text, and how it is written.
struct CsvLayout {
  [[nodiscard]] bool has_header() const { return !header_text.empty(); }

  char delimiter = ',';
  /// The header's record, if there is one,
  std::string header_text;
  std::size_t header_offset = 0;
  /// and what it calls each cell, up to the last that it names.
  std::vector<std::string> names;
  /// Whether it has no cell above the rows' names, as R's write.table has it.
  bool header_is_short = false;
  /// The number of records above the table.
  std::size_t titles = 0;
  bool has_units = false;
  /// The number of cells in most records.
  std::size_t usual_size = 0;
  /// The cells that have a name or a value.
  std::vector<std::size_t> filled;
  /// The rows of data: the text below the header, less any units, totals and footnotes.
  Spot body;
  std::size_t body_end = 0;
  /// What the user should know of how the part was read.
  std::vector<std::string> notes;
};

/// For each part that holds a record; there is one at least. Parts that can be read in two ways,
/// or that name other columns than the first does, are a DataError.
std::vector<CsvLayout> find_layouts(std::span<const Part> parts, const CsvOptions& options,
                                    const Memory& memory);

/// A DataError if the record, which lies in `text`, is past the limits.
void check_size(const Passage& text, const Record& record);

[[noreturn]] void refuse_bad_quote(const Passage& text, const Record& record);

}  // namespace kentron::io
