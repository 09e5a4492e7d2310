#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/source.hpp"
#include "kentron/arrow.hpp"

// Parquet files and workbooks. kentron parses neither: the front that runs the command lends
// libraries that do.

namespace kentron::io {

/// Its failures are DataErrors.
class ForeignFormats {
 public:
  using Notes = std::vector<std::string>;
  struct Sheet {
    /// A record for each row, from the first.
    std::string csv;
    /// The same with no text that a spreadsheet would run, or empty if `csv` has none.
    std::string inert_csv;
    /// Whether a cell that is typed as a number is written with a decimal mark.
    bool has_fractions = false;
    Notes notes;
  };

  virtual ~ForeignFormats() = default;

  virtual Notes read_parquet(std::string_view file, ArrowArrayStream& stream) const = 0;
  /// Writes all that the Parquet file holds, and the results: as Parquet if the output's name
  /// ends in .parquet, and otherwise as CSV.
  virtual void copy_parquet(std::string_view file, const RowResults& results,
                            Output& output) const = 0;
  /// An empty name means the fullest sheet.
  [[nodiscard]] virtual Sheet read_sheet(std::string_view file, const std::string& name,
                                         char decimal) const = 0;
};

/// For the whole process. Null means that there are none.
void use_foreign_formats(const ForeignFormats* formats);

/// By the name, or by the content if that is given.
bool is_parquet(std::string_view path, std::string_view content = {});
bool is_workbook(std::string_view path, std::string_view content = {});

std::unique_ptr<Source> make_parquet_source(Bytes bytes);
std::unique_ptr<Source> make_sheet_source(std::string_view file, const CsvOptions& options);

}  // namespace kentron::io
