#include "io/source.hpp"

#include "io/arff_source.hpp"
#include "io/array_source.hpp"
#include "io/csv_source.hpp"
#include "io/format.hpp"
#include "io/fvecs.hpp"
#include "io/npy.hpp"
#include "io/parquet_source.hpp"
#include "io/parts.hpp"
#include "io/sheet_source.hpp"
#include "io/text.hpp"

namespace kentron::io {

using As = Wanted::As;

static std::unique_ptr<Source> source_of(std::vector<Part> parts, const CsvOptions& options,
                                         const RunOptions& run, const Memory& memory) {
  const Format format = format_of(parts);
  require_apt(options, format);
  if (format == Format::npy) return make_array_source(parts, describe_npy, memory);
  if (format == Format::fvecs) return make_array_source(parts, describe_fvecs, memory);
  if (format == Format::parquet) return make_parquet_source(std::move(parts), run);
  if (format == Format::workbook) return make_sheet_source(parts, options, memory);
  if (format == Format::csv) return make_csv_source(std::move(parts), options, memory);
  return make_arff_source(decode(std::move(parts), options.encoding, memory));
}

std::unique_ptr<Source> open_source(std::span<const std::string> parts, const CsvOptions& options,
                                    const RunOptions& run) {
  const Memory memory(run.memory);
  return source_of(open_parts(parts, memory), options, run, memory);
}

std::unique_ptr<Source> open_source(const std::string& path, const Bytes& bytes,
                                    const CsvOptions& options, const RunOptions& run) {
  return source_of({{path, bytes.paged()}}, options, run, Memory(run.memory));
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
  return source.read(wanted_to_predict(source.header(), model), model.na);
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
