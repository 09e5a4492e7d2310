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
};

/// Where the table is in the text, and how it is written.
struct CsvLayout {
  char delimiter = ',';
  data::Header header;
  /// For each column, which cell of a record it is. Nameless empty columns are not listed.
  std::vector<std::size_t> cell_of_column;
  /// The header's record; empty if there is none.
  std::string_view header_text;
  /// All the text below the header.
  std::string_view body;
  /// What the user should know of how the file was read.
  std::vector<std::string> notes;
};

/// Works from the first rows. A file that can be read in two ways is a DataError.
CsvLayout find_layout(std::string_view text, const CsvOptions& options);

[[noreturn]] void refuse_bad_quote(std::string_view text, const Record& record);

}  // namespace kentron::io
