#include "io/source.hpp"

#include "io/arff_header.hpp"
#include "io/arff_source.hpp"
#include "io/array_source.hpp"
#include "io/csv_source.hpp"
#include "io/foreign.hpp"
#include "io/fvecs.hpp"
#include "io/npy.hpp"
#include "io/text.hpp"

namespace kentron::io {

using As = Wanted::As;

std::unique_ptr<Source> open_source(const std::string& path, const CsvOptions& options) {
  return open_source(path, read_file(path), options);
}

std::unique_ptr<Source> open_source(const std::string& path, Bytes bytes,
                                    const CsvOptions& options) {
  if (has_extension(path, ".fvecs")) return make_array_source(read_fvecs(bytes.view));
  if (has_extension(path, ".npy") || is_npy(bytes.view)) return make_array_source(read_npy(bytes));
  if (is_workbook(path, bytes.view)) return make_sheet_source(bytes.view, options);
  if (is_parquet(path, bytes.view)) return make_parquet_source(std::move(bytes));
  if (has_extension(path, ".npz") || has_extension(path, ".zip")) {
    throw DataError("this format cannot be read; save the data as CSV or .npy");
  }
  if (has_extension(path, ".arff") || is_arff(bytes.view)) {
    return make_arff_source(decode(std::move(bytes), options.encoding));
  }
  return make_csv_source(std::move(bytes), options);
}

Table read_whole(Source& source) {
  const std::vector<Wanted> wanted(source.header().names.size(), {As::listed});
  Table table = source.read(wanted, {}).whole(Memory::unlimited());
  table.expendable = false;
  return table;
}

data::PagedTable read_to_fit(Source& source, const TableOptions& options) {
  return source.read(wanted_to_fit(source.header(), options), options.na);
}

data::PagedTable read_to_predict(Source& source, const TableModel& model) {
  const std::vector<Wanted> wanted = wanted_to_predict(source.header(), model);
  data::PagedTable table = source.read(wanted, model.na);
  respell_booleans(table.head.columns, wanted);
  return table;
}

data::PagedTable read_to_predict(Source& source, const TableModel& model,
                                 std::span<const std::size_t> further) {
  TableModel wanted{.columns = model.columns, .named = model.named, .na = model.na};
  for (const std::size_t j : further) {
    wanted.columns[j] = {.name = model.columns[j].name, .feature = {Feature::Kind::mode}};
  }
  return read_to_predict(source, wanted);
}

void write_results(Output& output, const Source& source, const RowResults& results) {
  if (has_extension(output.path(), ".npy")) return write_npy(output, results.labels);
  source.write(output, results);
}

}  // namespace kentron::io
