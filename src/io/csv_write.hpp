#pragma once

#include <functional>
#include <string>

#include "io/csv_text.hpp"
#include "io/source.hpp"

namespace kentron::io {

/// Undoes the apostrophe that `write_table_csv` puts before what a spreadsheet would run.
std::string restore_formula(const std::string& text);

/// How the source writes a date of this column.
using DateText = std::function<std::string(std::size_t column, double date)>;

/// Writes numbers that read back exactly, and text that stays text. `results` may be empty.
void write_table_csv(Output& output, const Table& table, const RowResults& results,
                     const DateText& date_text = {});

/// Copies the file byte for byte, and adds the results at the end of each row.
void copy_csv_with_results(Output& output, const CsvText& csv, const CsvShape& shape,
                           const RowResults& results, char decimal);

}  // namespace kentron::io
