#include "commands.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/context.hpp"
#include "console.hpp"
#include "data/scaling.hpp"
#include "io/input.hpp"
#include "io/model_file.hpp"
#include "io/table.hpp"
#include "report/summary.hpp"

namespace kentron::cli {
namespace {

/// Runs a step on a file with as many threads as the library would use, naming it in errors.
template <class Work>
auto work_on(const std::string& path, const RunOptions& run, Work work) {
  tbb::task_arena arena(static_cast<int>(Context(run).workers()));
  return arena.execute([&] { return io::about_file(path, work); });
}

std::unique_ptr<io::Table> open_data(const std::string& path, const io::CsvOptions& options) {
  std::unique_ptr<io::Table> table = io::open_table(path, options);
  for (const std::string& note : table->notes()) tell("note", note);
  return table;
}

/// Runs the library on a table's rows, naming the file in errors, and the place of a bad row.
template <class Work>
auto on_rows_of(const std::string& path, const io::Table& table, std::size_t column, Work work) {
  return io::about_file(path, [&] {
    try {
      return work();
    } catch (const RowError& error) {
      throw DataError(
          fmt::format("{}: the row {}", table.place_of(error.row, column), error.fault));
    }
  });
}

void require_one_stdin(const std::string& first, const std::string& second) {
  if (first == "-" && second == "-") throw OptionError("only one input can be standard input");
}

/// Scaling needs sound weights before the library sees them, and only here is the line known.
std::vector<double> read_weights(io::Table& table, const std::string& name) {
  if (name.empty()) return {};
  const std::size_t column = data::find_column(table.header(), name);
  std::vector<double> weights = data::to_matrix(table.numbers({&column, 1}).view).values;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (std::isfinite(weights[i]) && weights[i] >= 0) continue;
    throw DataError(fmt::format("{}: a weight must be 0 or more, not {}", table.place_of(i, column),
                                weights[i]));
  }
  if (*std::max_element(weights.begin(), weights.end()) == 0) {
    throw DataError(fmt::format("every weight in column '{}' is 0", name));
  }
  return weights;
}

struct TrainingSet {
  std::unique_ptr<io::Table> table;
  data::Schema schema;
  data::Rows scaled_rows;
  std::vector<double> weights;
};

TrainingSet read_training_set(const FitRequest& request) {
  TrainingSet set;
  set.table = open_data(request.data, request.csv);
  set.schema = data::choose_columns(set.table->header(), request.selection);
  const bool units_matter = !set.table->is_array() && request.options.metric != Metric::cosine;
  set.schema.scaling =
      request.scaling.value_or(units_matter ? data::Scaling::standard : data::Scaling::none);
  const data::Rows rows = set.table->numbers(set.schema.used());
  set.weights = read_weights(*set.table, request.selection.weights);
  if (set.schema.scaling != data::Scaling::none || request.json) {
    data::measure_scaling(set.schema, rows.view, set.weights);
  }
  set.scaled_rows = data::to_scaled_units(set.schema, rows);
  return set;
}

Fit fit_with_progress(const FitRequest& request, const TrainingSet& set) {
  FitOptions options = request.options;
  options.weights = set.weights;
  Matrix start;
  if (!request.start.empty()) {
    start = work_on(request.start, request.run, [&] {
      const data::Rows centers = io::read_centers(request.start, set.schema);
      return data::to_matrix(data::to_scaled_units(set.schema, centers).view);
    });
    options.start = start.view();
    if (!request.k_given) options.k = static_cast<std::int64_t>(start.rows);
  }
  ProgressBar bar(options);
  RunOptions run = request.run;
  run.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  return on_rows_of(request.data, *set.table, set.schema.used().front(),
                    [&] { return fit(set.scaled_rows.view, options, run); });
}

}  // namespace

void execute(const FitRequest& request) {
  validate(request.options);
  validate(request.run);
  require_one_stdin(request.data, request.start);
  io::Outputs outputs({request.data, request.start});
  io::Output* const out = outputs.open(request.out);
  io::Output* const centers = outputs.open(request.centers);
  io::Output* const model = outputs.open(request.model);
  const bool stdout_taken = request.out == "-" || request.centers == "-" || request.model == "-";
  io::Output* const summary = stdout_taken && !request.json ? nullptr : outputs.open("-");

  const TrainingSet set =
      work_on(request.data, request.run, [&] { return read_training_set(request); });
  const Fit result = fit_with_progress(request, set);
  for (const std::string& warning : result.warnings) tell("warning", warning);

  if (out != nullptr) {
    work_on(request.data, request.run,
            [&] { io::write_results(*out, *set.table, {result.labels}); });
  }
  if (centers != nullptr) {
    io::write_centers(*centers, set.schema, data::to_own_units(set.schema, result.model.centers));
  }
  if (model != nullptr) model->write(io::model_to_json({set.schema, result.model}));
  // The summary speaks of success, so it waits until the files are safe.
  for (io::Output* file : {out, centers, model}) {
    if (file != nullptr) file->close();
  }
  const std::string text = request.json ? report::summary_json(set.schema, result)
                                        : report::summary_text(set.schema, result);
  if (summary != nullptr) summary->write(text);
  outputs.commit();
  if (summary == nullptr) std::fputs(text.c_str(), stderr);
}

void execute(const PredictRequest& request) {
  validate(request.run);
  require_one_stdin(request.model, request.data);
  if (request.distance && io::has_extension(request.out, ".npy")) {
    throw OptionError("a .npy output holds the labels alone; use a .csv output with --distance");
  }
  io::Outputs outputs({request.model, request.data});
  io::Output* const out = outputs.open(request.out);

  const data::TableModel saved = io::about_file(
      request.model, [&] { return io::model_from_json(io::read_file(request.model).view); });
  std::unique_ptr<io::Table> table;
  std::vector<std::size_t> columns;
  const data::Rows rows = work_on(request.data, request.run, [&] {
    table = open_data(request.data, request.csv);
    columns = data::match_columns(saved.schema, table->header());
    return data::to_scaled_units(saved.schema, table->numbers(columns));
  });
  const Assessment found = on_rows_of(request.data, *table, columns.front(), [&] {
    if (request.distance) return assess(saved.model, rows.view, {}, request.run);
    return Assessment{.labels = predict(saved.model, rows.view, request.run), .distances = {}};
  });
  work_on(request.data, request.run, [&] {
    io::write_results(*out, *table, {found.labels, found.distances});
  });
  outputs.commit();
}

}  // namespace kentron::cli
