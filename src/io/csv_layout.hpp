#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/header.hpp"
#include "io/csv_cells.hpp"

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

/// Where the table is in the text, and how it is written.
struct CsvLayout {
  char delimiter = ',';
  data::Header header;
  /// For each column, which cell of a record it is. Nameless empty columns are not listed.
  std::vector<std::size_t> cell_of_column;
  /// The header's record; empty if there is none.
  std::string_view header_text;
  /// The rows of data: the text below the header, less any units, totals and footnotes.
  std::string_view body;
  /// What the user should know of how the file was read.
  std::vector<std::string> notes;
};

/// A file that can be read in two ways is a DataError.
CsvLayout find_layout(std::string_view text, const CsvOptions& options);

/// A DataError if the record is past the limits.
void check_size(std::string_view text, const Record& record);

[[noreturn]] void refuse_bad_quote(std::string_view text, const Record& record);

}  // namespace kentron::io
