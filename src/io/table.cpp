#include "io/table.hpp"

#include <algorithm>

#include "io/array_table.hpp"
#include "io/csv_table.hpp"
#include "io/csv_write.hpp"
#include "io/fvecs.hpp"
#include "io/npy.hpp"

namespace kentron::io {

std::unique_ptr<Table> open_table(const std::string& path, const CsvOptions& options) {
  Bytes bytes = read_file(path);
  if (has_extension(path, ".fvecs")) return make_array_table(read_fvecs(bytes.view));
  if (has_extension(path, ".npy") || is_npy(bytes.view)) return make_array_table(read_npy(bytes));
  for (const char* extension : {".xlsx", ".xls", ".ods", ".parquet", ".npz", ".zip"}) {
    if (has_extension(path, extension)) {
      throw DataError("this format cannot be read; save the data as CSV or .npy");
    }
  }
  return make_csv_table(std::move(bytes), options);
}

void write_results(Output& output, const Table& table, const RowResults& results) {
  if (has_extension(output.path(), ".npy")) return write_npy(output, results.labels);
  table.write_csv(output, results);
}

void write_centers(Output& output, const data::Schema& schema, const Matrix& centers) {
  if (has_extension(output.path(), ".npy")) return write_npy(output, centers);
  data::Header header;
  for (const std::size_t j : schema.used()) header.names.push_back(schema.columns[j].name);
  write_matrix_csv(output, header, centers.view(), {});
}

data::Rows read_centers(const std::string& path, const data::Schema& schema) {
  const std::unique_ptr<Table> table = open_table(path);
  const std::vector<std::string>& names = table->header().names;
  data::Schema as_written = schema;
  for (data::Column& column : as_written.columns) {
    const std::string defused = defuse_formula(column.name);
    if (defused != column.name && std::find(names.begin(), names.end(), defused) != names.end()) {
      column.name = defused;
    }
  }
  return table->numbers(data::match_columns(as_written, table->header()));
}

}  // namespace kentron::io
