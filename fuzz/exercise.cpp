#include "exercise.hpp"

#include <tbb/global_control.h>

#include <limits>
#include <optional>
#include <stdexcept>

#include "io/centers_file.hpp"
#include "io/model_file.hpp"
#include "io/source.hpp"

namespace kentron::fuzz {
namespace {

const tbb::global_control kOneThread(tbb::global_control::max_allowed_parallelism, 1);

RunOptions on_one_thread() {
  RunOptions run;
  run.threads = 1;
  return run;
}

TableFit fit_briefly(io::Source& source) {
  TableOptions options;
  options.fit.k = 2;
  options.fit.effort = Effort::plain;
  options.fit.max_iter = 1;
  options.profile = true;
  try {
    return fit(io::read_to_fit(source, options).whole(Memory::unlimited()), options,
               on_one_thread());
  } catch (const CellError& error) {
    throw DataError(source.place_of(error.row, error.column));
  }
}

/// Two rows with the columns of the model: one of gaps, and one of values.
Table rows_for(const TableModel& model, Matrix& cells) {
  Table table;
  cells = Matrix(2, model.columns.size());
  for (std::size_t j = 0; j < model.columns.size(); ++j) {
    const ModelColumn& column = model.columns[j];
    const bool is_text = !column.categories.empty();
    table.columns.push_back({column.name, is_text ? Column::Type::text : Column::Type::number});
    if (is_text) table.columns.back().values = {column.categories.back()};
    cells.values[j] = std::numeric_limits<double>::quiet_NaN();
  }
  table.cells = cells.view();
  return table;
}

}  // namespace

void exercise_data(const std::string& name, const io::Bytes& bytes) {
  io::Outputs outputs({});
  io::Output& nowhere = *outputs.open("/dev/null");
  std::unique_ptr<io::Source> source;
  std::optional<TableFit> result;
  try {
    source = io::open_source(name, bytes);
    static_cast<void>(source->notes());
    result = fit_briefly(*source);
  } catch (const Error&) {
    return;
  }
  // What has been fitted must also be written, saved and predicted, with no error at all.
  io::write_results(nowhere, *source,
                    {std::span<const std::int32_t>(result->labels), result->sizes.size()});
  io::write_centers(nowhere, result->model);
  const TableModel model = io::parse_model(io::format_model(result->model));
  const Table again =
      io::read_to_predict(*io::open_source(name, bytes), model).whole(Memory::unlimited());
  if (predict(model, again, on_one_thread()).labels != result->labels) {
    throw std::logic_error("predict gives other labels than the fit");
  }
}

void exercise_model(const io::Bytes& bytes) {
  io::Outputs outputs({});
  try {
    const TableModel model = io::parse_model(bytes.view);
    io::write_centers(*outputs.open("/dev/null"), model);
    Matrix cells;
    assess(model, rows_for(model, cells), on_one_thread());
  } catch (const Error&) {
    return;
  }
}

}  // namespace kentron::fuzz
