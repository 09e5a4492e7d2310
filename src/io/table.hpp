#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "data/rows.hpp"
#include "data/schema.hpp"
#include "io/csv_layout.hpp"
#include "io/output.hpp"

namespace kentron::io {

/// What is added to each row on the way out.
struct RowResults {
  std::span<const std::int32_t> labels;
  /// One for each row, or none.
  std::span<const double> distances{};
};

/// A data file of any format. Its errors do not name the file: see `about_file`.
class Table {
 public:
  virtual ~Table() = default;

  [[nodiscard]] virtual const data::Header& header() const = 0;
  /// True for a file of vectors, whose columns share one unit.
  [[nodiscard]] virtual bool is_array() const = 0;
  /// What the user should know of how the file was read.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

  /// These columns of every row. There is at least one row.
  virtual data::Rows numbers(std::span<const std::size_t> columns) = 0;
  /// Where a value is, in words for a message.
  [[nodiscard]] virtual std::string place_of(std::size_t row, std::size_t column) const = 0;
  /// Writes every row as CSV, followed by its results. Call `numbers` first.
  virtual void write_csv(Output& output, const RowResults& results) const = 0;
};

/// Opens CSV, .npy or .fvecs, packed with gzip or not. "-" is standard input.
std::unique_ptr<Table> open_table(const std::string& path, const CsvOptions& options = {});

/// Writes the rows with their results as CSV, or the labels alone if the name ends in .npy.
void write_results(Output& output, const Table& table, const RowResults& results);

/// Writes centers as CSV with a header, or as .npy.
void write_centers(Output& output, const data::Schema& schema, const Matrix& centers);

/// Reads what `write_centers` wrote, or any table with the schema's used columns.
data::Rows read_centers(const std::string& path, const data::Schema& schema);

}  // namespace kentron::io
