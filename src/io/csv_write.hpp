#pragma once

#include <string>
#include <string_view>

#include "io/csv_text.hpp"
#include "io/table.hpp"

namespace kentron::io {

/// The text, after an apostrophe if a spreadsheet would take it for a formula.
std::string defuse_formula(std::string_view text);

/// Writes numbers that read back exactly. `results` may be empty.
void write_matrix_csv(Output& output, const data::Header& header, const MatrixView& rows,
                      const RowResults& results);

/// Copies the file byte for byte, and adds the results at the end of each row.
void copy_csv_with_results(Output& output, const CsvText& csv, const RowResults& results,
                           char decimal);

}  // namespace kentron::io
