#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "data/paged_table.hpp"
#include "io/csv_layout.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "io/row_results.hpp"
#include "io/wanted.hpp"

namespace kentron::io {

/// A table in one or more files of any format. Its errors name the part if there are several, and
/// otherwise leave that to `about_file`.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const data::Header& header() const = 0;
  /// What the user should know of how the file was read.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

  /// Every column of every row; there is at least one row. `wanted` has an entry for each column.
  /// The values of a CSV column are listed in order of first appearance.
  virtual data::PagedTable read(std::span<const Wanted> wanted, const NaValues& na) = 0;
  /// Where a cell is, in words for a message.
  [[nodiscard]] virtual std::string place_of(std::size_t row, std::size_t column) const = 0;
  /// Writes every row, followed by its results. Call `read` first.
  virtual void write(Output& output, const RowResults& results) const = 0;
};

/// Opens CSV, ARFF, .npy, .fvecs or a format of foreign.hpp, packed with gzip or not. "-" is
/// standard input. The rows of the parts follow one another.
std::unique_ptr<Source> open_source(std::span<const std::string> parts,
                                    const CsvOptions& options = {}, const RunOptions& run = {});

/// As above, for one file that has been read already.
std::unique_ptr<Source> open_source(const std::string& path, const Bytes& bytes,
                                    const CsvOptions& options = {}, const RunOptions& run = {});

/// The table with all its texts listed. Its cells are not expendable.
Table read_whole(Source& source);

/// The table as `fit` needs it. Its cells may be expendable.
data::PagedTable read_to_fit(Source& source, const TableOptions& options);

/// The table as `predict` needs it. Its cells may be expendable.
data::PagedTable read_to_predict(Source& source, const TableModel& model);

/// Also reads the left-out columns at these positions of the model, as text.
data::PagedTable read_to_predict(Source& source, const TableModel& model,
                                 std::span<const std::size_t> further);

/// Writes the rows with their results, or the labels alone if the name ends in .npy.
void write_results(Output& output, const Source& source, const RowResults& results);

}  // namespace kentron::io
