#include "commands.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "console.hpp"
#include "data_file.hpp"
#include "group/resumable_fit.hpp"
#include "io/centers_file.hpp"
#include "io/format.hpp"
#include "io/model_file.hpp"
#include "io/parts.hpp"
#include "kentron/classifier.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"

namespace kentron::cli {
namespace {

/// A name must not promise a format that the file will not have. `copied` names the data, if the
/// output is a copy of it.
void require_writable_format(const std::string& out, const std::string& copied = "") {
  if (io::has_extension(out, ".arff") && !io::has_extension(copied, ".arff") && copied != "-") {
    throw OptionError("only an ARFF file can be written as ARFF; use a .csv or .npy output");
  }
  if (io::is_parquet(out) && !io::is_parquet(copied)) {
    throw OptionError("only a Parquet file's rows can be written as Parquet; use a .csv output");
  }
  if (io::is_workbook(out)) {
    throw OptionError("workbooks are not written; use a .csv output, which spreadsheets open");
  }
}

/// A command's files and its summary, which moves to stderr if a file goes to stdout.
class Results {
 public:
  Results(std::vector<std::string> inputs, bool json) : outputs_(std::move(inputs)), json_(json) {}

  /// An empty path gives null.
  io::Output* open(const std::string& path, const std::string& copied = "") {
    require_writable_format(path, copied);
    if (path == "-" && json_) throw OptionError("--json takes standard output, so no file can");
    stdout_taken_ |= path == "-";
    return path.empty() ? nullptr : files_.emplace_back(outputs_.open(path));
  }

  void commit(const std::string& summary) {
    // The summary speaks of success, so it waits until the files are safe.
    for (io::Output* file : files_) file->close();
    if (!stdout_taken_) outputs_.open("-")->write(summary);
    outputs_.commit();
    if (stdout_taken_) std::fputs(summary.c_str(), stderr);
  }

 private:
  io::Outputs outputs_;
  std::vector<io::Output*> files_;
  bool json_;
  bool stdout_taken_ = false;
};

using Paths = std::vector<std::string>;

/// All the files that a command reads.
Paths inputs_of(Paths parts, const Paths& others) {
  parts.insert(parts.end(), others.begin(), others.end());
  if (std::ranges::count(parts, "-") > 1) throw OptionError("only one input can be standard input");
  return parts;
}

TableModel read_model(const std::string& path) {
  return io::about_file(path, [&] { return io::parse_model(io::read_file(path).view); });
}

/// Reads the file and calls `fit(table, run)` under a progress bar.
template <class FitTable>
data::PagedFit fit_file(DataFile& file, const TableOptions& options, RunOptions run,
                        const FitTable& fit) {
  file.read_to_fit(options);
  data::PagedFit result = file.run([&](const data::PagedTable& table) {
    ProgressBar bar(options.fit);
    run.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
    return fit(table, run);
  });
  tell_all("note", result.fit.notes);
  tell_all("warning", result.fit.warnings);
  return result;
}

data::PagedFit find_clusters(const FitRequest& request, DataFile& file,
                             std::optional<group::Journal>& journal) {
  TableOptions options = request.options;
  options.profile = request.json;
  Table start;
  if (!request.start.empty()) {
    start = work_on(request.start, request.run, [&] { return io::read_centers(request.start); });
    options.start = &start;
    options.fit.restarts = 1;
    if (!request.k_given) options.fit.k = static_cast<std::int64_t>(start.cells.rows);
  }
  return fit_file(file, options, request.run,
                  [&](const data::PagedTable& table, const RunOptions& run) {
                    return journal ? group::resumable_fit(table, options, run, *journal)
                                   : data::fit_paged(table, options, run);
                  });
}

/// The fit has used up its table, so the file is read again.
std::string page_of(const TableModel& model, DataFile& file, const RunOptions& run) {
  file.read_to_predict(model, report::further_columns_shown(model));
  return file.run(
      [&](const data::PagedTable& table) { return report::html_page(model, table, run); });
}

ClassifierTest test_on_file(const ClassifyRequest& request, const Paths& parts,
                            const TableModel& model) {
  DataFile file(parts, request.csv, request.run);
  const std::size_t target =
      std::ranges::find(model.columns, request.target, &ModelColumn::name) - model.columns.begin();
  file.read_to_predict(model, {&target, 1});
  ClassifierTest test = file.run_on_whole(
      [&](const Table& table) { return test_classifier(model, table, request.run); });
  tell_all("note", test.notes);
  return test;
}

void turn_into_classes(const Paged<std::int32_t>& labels, const Target& target) {
  constexpr std::size_t kStep = 1 << 18;
  for (std::size_t first = 0; first < labels.size(); first += kStep) {
    const Pinned<std::int32_t> some = labels.pin(first, std::min(kStep, labels.size() - first));
    std::ranges::copy(classes_of(target, {some.begin(), some.end()}), some.begin());
  }
}

}  // namespace

void execute(const FitRequest& request) {
  validate(request.options);
  validate(request.run);
  if (!request.start.empty() && request.options.fit.k_range) {
    throw OptionError("--init FILE fixes k, so it does not go with a range");
  }
  if (request.checkpoint == "-") throw OptionError("--checkpoint needs a file");
  Paths parts = io::list_parts(request.data);
  std::optional<group::Journal> journal;
  if (!request.checkpoint.empty()) {
    journal.emplace(request.checkpoint);
    // It may lie in the folder of the parts.
    std::erase_if(parts, [&](const std::string& part) {
      std::error_code absent;
      return parts.size() > 1 && std::filesystem::equivalent(part, request.checkpoint, absent);
    });
  }
  Results results(inputs_of(parts, {request.start, request.checkpoint}), request.json);
  io::Output* const out = results.open(request.out, parts[0]);
  io::Output* const centers = results.open(request.centers);
  io::Output* const model = results.open(request.model);
  io::Output* const page = results.open(request.report);

  DataFile file(parts, request.csv, request.run);
  const auto [result, labels] = find_clusters(request, file, journal);
  if (out != nullptr) file.write_results(*out, {labels, result.sizes.size()});
  if (centers != nullptr) io::write_centers(*centers, result.model);
  if (model != nullptr) model->write(io::format_model(result.model));
  if (page != nullptr) page->write(page_of(result.model, file, request.run));
  results.commit(request.json ? report::summary_json(result) : report::summary_text(result.model));
  if (journal) journal->clear();
}

void execute(const PredictRequest& request) {
  validate(request.run);
  const Paths parts = io::list_parts(request.data);
  if (request.distance && io::has_extension(request.out, ".npy")) {
    throw OptionError("a .npy output holds the labels alone; use a .csv output with --distance");
  }
  require_writable_format(request.out, parts[0]);
  io::Outputs outputs(inputs_of(parts, {request.model}));
  io::Output* const out = outputs.open(request.out);

  const TableModel model = read_model(request.model);
  DataFile file(parts, request.csv, request.run);
  file.read_to_predict(model);
  const data::PagedPrediction found = file.run([&](const data::PagedTable& table) {
    return data::predict_paged(model, table, request.distance, request.run);
  });
  tell_all("note", found.notes);
  std::span<const std::string> classes;
  if (model.target) {
    turn_into_classes(found.labels, *model.target);
    classes = model.target->classes;
  }
  file.write_results(*out, {found.labels, model.centers.rows, found.distances, classes});
  outputs.commit();
}

void execute(const DescribeRequest& request) {
  Results results({request.model}, request.json);
  io::Output* const page = results.open(request.report);
  const TableModel model = read_model(request.model);
  if (page != nullptr) page->write(report::html_page(model));
  results.commit(request.json ? report::summary_json(model) : report::summary_text(model));
}

void execute(const ClassifyRequest& request) {
  if (request.target.empty()) throw OptionError("--target needs a column name");
  TableOptions options = request.options;
  options.truth = request.target;
  validate(options);
  validate(request.run);
  const Paths parts = io::list_parts(request.data);
  const Paths test_parts = io::list_parts({&request.test, 1});
  Results results(inputs_of(parts, test_parts), request.json);
  io::Output* const model = results.open(request.model);

  const TableFit result = [&] {
    DataFile file(parts, request.csv, request.run);
    const auto classify = [&](const data::PagedTable& table, const RunOptions& run) {
      const Table whole = table.whole(Memory(run.memory));
      return data::PagedFit{fit_classifier(whole, request.target, options, run), {}};
    };
    return fit_file(file, options, request.run, classify).fit;
  }();
  std::optional<ClassifierTest> test;
  if (!request.test.empty()) test = test_on_file(request, test_parts, result.model);
  if (model != nullptr) model->write(io::format_model(result.model));
  results.commit(request.json
                     ? report::summary_json(result, test ? &*test : nullptr)
                     : report::summary_text(result.model) + (test ? report::test_text(*test) : ""));
}

}  // namespace kentron::cli
