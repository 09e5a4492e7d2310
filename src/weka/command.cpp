#include "weka/command.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include "io/model_file.hpp"
#include "io/output.hpp"
#include "io/source.hpp"
#include "weka/clustering.hpp"
#include "weka/flags.hpp"
#include "weka/report.hpp"

namespace kentron::weka {
namespace {

/// Rows with their clusters.
struct Labelled {
  Labels labels{};
  /// It may be empty, if no cell is to be printed.
  Dataset data{};
};

class Command {
 public:
  Command(const Flags& flags, const Notify& notify) : flags_(flags), notify_(notify) {}

  /// Returns the text for standard output.
  std::string run() {
    if (flags_.load_from.empty()) {
      io::about_file(flags_.training_file, [&] { train(); });
    } else {
      model_ = io::about_file(
          flags_.load_from, [&] { return io::parse_model(io::read_file(flags_.load_from).view); });
      if (flags_.test_file.empty()) training_ = label(flags_.training_file);
    }
    const std::size_t k = model_.centers.rows;
    if (classes_) return class_report(model_.attachment, training_.labels, k, *classes_);

    const bool has_test = !flags_.test_file.empty();
    const Labelled test = has_test ? label(flags_.test_file) : Labelled{};
    if (flags_.listed_columns) {
      const auto& [labels, data] = has_test ? test : training_;
      return label_lines(labels, data, flags_.listed_columns->select(data.table.columns.size()));
    }
    return fmt::format("{}{}{}\n", model_.attachment, statistics("training", training_.labels, k),
                       has_test ? statistics("testing", test.labels, k) : "");
  }

  [[nodiscard]] const TableModel& model() const { return model_; }

 private:
  void tell(const std::vector<std::string>& notes) const {
    for (const std::string& note : notes) notify_(note);
  }

  void train() {
    Dataset& data = training_.data;
    data = Dataset::parse(flags_.training_file, read_text(flags_.training_file));
    tell(data.notes);
    if (flags_.class_column) {
      classes_ = data.remove_classes(flags_.class_column->select(data.table.columns.size())[0]);
    }
    data.check_clusterable(flags_.allow_dates);

    Clustering clustering = cluster(data.table, flags_);
    tell(clustering.notes);
    if (!flags_.listed_columns) clustering.model.attachment = describe(data, clustering, flags_);
    model_ = std::move(clustering.model);
    training_.labels = std::move(clustering.labels);
  }

  [[nodiscard]] Labelled label(const std::string& path) const {
    return io::about_file(path, [&] {
      const io::Bytes text = read_text(path);
      const auto source = io::open_source(path, text);
      TablePrediction prediction =
          predict(model_, io::read_to_predict(*source, model_).whole(Memory::unlimited()));
      tell(source->notes());
      tell(prediction.notes);
      const bool prints_cells = flags_.listed_columns && !flags_.listed_columns->empty();
      return Labelled{std::move(prediction.labels),
                      prints_cells ? Dataset::parse(path, text) : Dataset{}};
    });
  }

  const Flags& flags_;
  const Notify& notify_;
  /// Its attachment is its description.
  TableModel model_;
  Labelled training_;
  std::optional<Table> classes_;
};

}  // namespace

void run_command(std::span<const std::string> words, const Notify& notify) {
  const std::optional<Flags> flags = parse_flags(words);
  if (!flags) return fmt::print("{}", help_text());
  std::optional<tbb::global_control> thread_limit;
  if (flags->threads > 0) {
    thread_limit.emplace(tbb::global_control::max_allowed_parallelism, flags->threads);
  }

  io::Outputs outputs({flags->training_file, flags->test_file, flags->load_from});
  io::Output* const text = outputs.open("-");
  if (flags->listed_columns && !flags->save_to.empty()) notify("no model is saved with -p");
  io::Output* const model_file = flags->listed_columns ? nullptr : outputs.open(flags->save_to);
  Command command(*flags, notify);
  const std::string report = command.run();
  if (model_file != nullptr) model_file->write(io::format_model(command.model()));
  text->write(report);
  outputs.commit();
}

}  // namespace kentron::weka
