#include "commands.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <cstdio>

#include "base/context.hpp"
#include "console.hpp"
#include "io/centers_file.hpp"
#include "io/input.hpp"
#include "io/model_file.hpp"
#include "io/source.hpp"
#include "report/summary.hpp"

namespace kentron::cli {
namespace {

/// Runs a step on a file with as many threads as the library would use, naming it in errors.
template <class Work>
auto work_on(const std::string& path, const RunOptions& run, Work work) {
  tbb::task_arena arena(static_cast<int>(Context(run).workers()));
  return arena.execute([&] { return io::about_file(path, work); });
}

void tell_all(std::string_view kind, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) tell(kind, message);
}

/// A data file, and the table that `read` takes from it.
class DataFile {
 public:
  template <class Read>
  DataFile(std::string path, const io::CsvOptions& csv, const RunOptions& run, Read read)
      : path_(std::move(path)), run_(run) {
    work_on(path_, run, [&] {
      source_ = io::open_source(path_, csv);
      tell_all("note", source_->notes());
      table_ = read(*source_);
    });
  }

  /// Runs the library on the table, naming the file in errors, and the place of a bad row or cell.
  template <class Work>
  auto run(Work work) const {
    return io::about_file(path_, [&] {
      try {
        return work(table_);
      } catch (const RowError& error) {
        throw DataError(
            fmt::format("{}: the row {}", source_->place_of(error.row, 0), error.fault));
      } catch (const CellError& error) {
        throw DataError(
            fmt::format("{}: {}", source_->place_of(error.row, error.column), error.fault));
      }
    });
  }

  void write_results(io::Output& output, const io::RowResults& results) const {
    work_on(path_, run_, [&] { io::write_results(output, *source_, results); });
  }

 private:
  std::string path_;
  const RunOptions& run_;
  std::unique_ptr<io::Source> source_;
  Table table_;
};

void require_one_stdin(const std::string& first, const std::string& second) {
  if (first == "-" && second == "-") throw OptionError("only one input can be standard input");
}

void require_writable_format(const std::string& data, const std::string& out) {
  if (io::has_extension(out, ".arff") && !io::has_extension(data, ".arff") && data != "-") {
    throw OptionError("only an ARFF file can be written as ARFF; use a .csv or .npy output");
  }
}

TableFit fit_with_progress(const FitRequest& request, const DataFile& file) {
  TableOptions options = request.options;
  options.profile = request.json;
  Table start;
  if (!request.start.empty()) {
    start = work_on(request.start, request.run, [&] { return io::read_centers(request.start); });
    options.start = &start;
    options.fit.restarts = 1;
    if (!request.k_given) options.fit.k = static_cast<std::int64_t>(start.cells.rows);
  }
  ProgressBar bar(options.fit);
  RunOptions run = request.run;
  run.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  return file.run([&](const Table& table) { return fit(table, options, run); });
}

}  // namespace

void execute(const FitRequest& request) {
  validate(request.options);
  validate(request.run);
  require_one_stdin(request.data, request.start);
  require_writable_format(request.data, request.out);
  io::Outputs outputs({request.data, request.start});
  io::Output* const out = outputs.open(request.out);
  io::Output* const centers = outputs.open(request.centers);
  io::Output* const model = outputs.open(request.model);
  const bool stdout_taken = request.out == "-" || request.centers == "-" || request.model == "-";
  io::Output* const summary = stdout_taken && !request.json ? nullptr : outputs.open("-");

  const DataFile file(request.data, request.csv, request.run,
                      [&](io::Source& source) { return io::read_to_fit(source, request.options); });
  const TableFit result = fit_with_progress(request, file);
  tell_all("note", result.notes);
  tell_all("warning", result.warnings);

  if (out != nullptr) file.write_results(*out, {result.labels, result.sizes.size()});
  if (centers != nullptr) io::write_centers(*centers, result.model);
  if (model != nullptr) model->write(io::format_model(result.model));
  // The summary speaks of success, so it waits until the files are safe.
  for (io::Output* output : {out, centers, model}) {
    if (output != nullptr) output->close();
  }
  const std::string text =
      request.json ? report::summary_json(result) : report::summary_text(result);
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
  require_writable_format(request.data, request.out);
  io::Outputs outputs({request.model, request.data});
  io::Output* const out = outputs.open(request.out);

  const TableModel model = io::about_file(
      request.model, [&] { return io::parse_model(io::read_file(request.model).view); });
  const DataFile file(request.data, request.csv, request.run,
                      [&](io::Source& source) { return io::read_to_predict(source, model); });
  const TablePrediction found = file.run([&](const Table& table) {
    return request.distance ? assess(model, table, request.run)
                            : predict(model, table, request.run);
  });
  tell_all("note", found.notes);
  file.write_results(*out, {found.labels, model.centers.rows, found.distances});
  outputs.commit();
}

}  // namespace kentron::cli
