#pragma once

#include <functional>
#include <string>

#include "io/csv_text.hpp"
#include "io/source.hpp"

namespace kentron::io {

/// The text, after an apostrophe if a spreadsheet would run it.
std::string inert(const std::string& text);
/// Undoes that.
std::string restore_formula(const std::string& text);

/// How the source writes a date of this column.
using DateText = std::function<std::string(std::size_t column, double date)>;

/// Writes numbers that read back exactly, and text that stays text. `results` may be empty.
void write_table_csv(Output& output, const data::PagedTable& table, const RowResults& results,
                     const Memory& memory, const DateText& date_text = {});

/// Copies the text byte for byte, and adds the results at the end of each row. Of several parts, it
/// copies what is above the rows from the first, and what is below them from the last.
void copy_csv_with_results(Output& output, const CsvText& csv, const CsvShape& shape,
                           const RowResults& results, char decimal);

}  // namespace kentron::io
