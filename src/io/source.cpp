#include "io/source.hpp"

#include <algorithm>

#include "data/texts.hpp"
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

/// Programs write True, TRUE or true, so a table takes the spelling that the model knows.
static void respell_booleans(Column& column, const std::vector<std::string>& categories) {
  for (const std::string& category : categories) {
    const std::string word = data::lower_case(category);
    if ((word != "true" && word != "false") || std::ranges::count(column.values, category) > 0) {
      continue;
    }
    const auto same = std::ranges::find(column.values, word, data::lower_case);
    if (same != column.values.end() && std::ranges::count(categories, *same) == 0) *same = category;
  }
}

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
  Table table = source.read(std::vector<Wanted>(source.header().names.size(), {As::listed}), {});
  table.expendable = false;
  return table;
}

Table read_to_fit(Source& source, const TableOptions& options) {
  std::vector<Wanted> wanted;
  for (const data::Choice& choice : data::choices_for(source.header(), options)) {
    wanted.push_back({choice.weights           ? As::number
                      : !choice.reason.empty() ? As::unused
                      : choice.categorical     ? As::text
                      : choice.asked_for       ? As::listed
                                               : As::guess});
  }
  return source.read(wanted, options.na);
}

Table read_to_predict(Source& source, const TableModel& model) {
  std::vector<Wanted> wanted(source.header().names.size(), {As::unused});
  const std::vector<std::size_t> used = model.used();
  const std::vector<std::size_t> positions = data::match_columns(model, source.header());
  for (std::size_t j = 0; j < used.size(); ++j) {
    const ModelColumn& column = model.columns[used[j]];
    const As numbers = column.is_date ? As::listed : As::number;
    wanted[positions[j]] = {column.role() == Role::numeric ? numbers : As::text, column.categories};
  }
  Table table = source.read(wanted, model.na);
  for (std::size_t j = 0; j < used.size(); ++j) {
    respell_booleans(table.columns[positions[j]], model.columns[used[j]].categories);
  }
  return table;
}

Table read_to_predict(Source& source, const TableModel& model,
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
