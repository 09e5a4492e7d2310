#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/source.hpp"
#include "kentron/arrow.hpp"

// Parquet files and workbooks. kentron parses neither: the front that runs the command lends
// libraries that do.

namespace kentron::io {

/// The parts of one table, with each column in a type that suits them all.
class ParquetFiles {
 public:
  using Take = std::function<void(ArrowArrayStream&)>;

  virtual ~ParquetFiles() = default;

  /// Gives `take` a stream without rows.
  virtual void read_schema(const Take& take) const = 0;
  /// Gives `take` all the rows, in streams that take about so many bytes to read.
  virtual void read(std::size_t window_bytes, const Take& take) const = 0;
  /// Writes all that the files hold, and the results under these names: as Parquet if the output's
  /// name says so, and otherwise as CSV.
  virtual void copy(const RowResults& results, const std::vector<std::string>& names,
                    Output& output) const = 0;

  /// For each part.
  std::vector<std::size_t> rows;
  /// They hold a pandas index, and are copied but not read.
  std::vector<std::string> index_columns;
};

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

  /// The parts must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<ParquetFiles> open_parquet(
      std::span<const Part> parts) const = 0;
  /// An empty name means the fullest sheet.
  [[nodiscard]] virtual Sheet read_sheet(std::string_view file, const std::string& name,
                                         char decimal) const = 0;
};

/// For the whole process. Null means that there are none.
void use_foreign_formats(const ForeignFormats* formats);

/// A DataError that names `what` if there are none.
const ForeignFormats& formats_for(std::string_view what);

}  // namespace kentron::io
