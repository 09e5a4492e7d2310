// Usage: bench_driver TASK NAME=VALUE... For each seed on stdin, does the task through the C++
// library, and prints the seconds that it took on the clock and of CPU time.

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "base/buffer.hpp"
#include "io/source.hpp"
#include "kentron/classifier.hpp"
#include "kentron/explanation.hpp"
#include "kentron/mini_batch.hpp"
#include "kentron/palette.hpp"
#include "kentron/quantizer.hpp"
#include "kentron/transform.hpp"

namespace kentron {
namespace {

using Work = std::function<void(std::uint64_t seed)>;

/// The arguments, and what the files that they name hold.
class Given {
 public:
  explicit Given(std::span<char*> arguments) {
    for (const std::string argument : arguments) {
      const std::size_t equals = argument.find('=');
      values_[argument.substr(0, equals)] = argument.substr(equals + 1);
    }
    table = read("rows");
    rows = table.cells;
    weights_ = numbers<double>("weights");
    if (has("init_file")) start_ = read("init_file");
    if (!has("indices")) return;
    indices_ = numbers<std::int32_t>("indices");
    row_starts_ = numbers<std::int64_t>("row_starts");
    rows.indices = indices_.data();
    rows.row_starts = row_starts_.data();
    rows.rows = row_starts_.size() - 1;
    rows.columns = count("columns");
  }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] std::string text(const std::string& name, const std::string& usual = "") const {
    return has(name) ? values_.at(name) : usual;
  }
  [[nodiscard]] std::int64_t count(const std::string& name, std::int64_t usual = 1) const {
    return has(name) ? std::stoll(text(name)) : usual;
  }

  /// From a file of float64.
  template <class T>
  [[nodiscard]] std::vector<T> numbers(const std::string& name) const {
    if (!has(name)) return {};
    const Table file = read(name);
    const auto* first = static_cast<const double*>(file.cells.data);
    return {first, first + file.cells.rows * file.cells.columns};
  }

  [[nodiscard]] FitOptions fit(std::uint64_t seed) const {
    return {.k = count("k"),
            .metric = parse_metric(text("metric", "euclidean")),
            .effort = parse_effort(text("effort", "auto")),
            .init = parse_init(text("init", "k-means++")),
            .start = has("init_file") ? std::optional(start_.cells) : std::nullopt,
            .restarts = count("restarts"),
            .max_iter = count("max_iter", FitOptions().max_iter),
            .seed = seed,
            .weights = weights_};
  }

  [[nodiscard]] TableOptions table_fit(std::uint64_t seed) const {
    TableOptions options{.fit = fit(seed),
                         .categories = parse_categories(text("categories", "shares")),
                         .missing = parse_missing(text("missing", "fill"))};
    if (has("categorical")) options.categorical = {text("categorical")};
    return options;
  }

  [[nodiscard]] Model model() const {
    Matrix centers(start_.cells.rows, start_.cells.columns);
    centers.values = numbers<double>("init_file");
    return {centers};
  }

  [[nodiscard]] QuantizerOptions quantizer(std::uint64_t seed) const {
    return {.n_codes = count("k"), .n_subspaces = count("subspaces"), .seed = seed};
  }

  Table table;
  MatrixView rows;

 private:
  [[nodiscard]] Table read(const std::string& name) const {
    return io::read_whole(*io::open_source(std::array{text(name)}));
  }

  std::map<std::string, std::string> values_;
  Table start_;
  std::vector<double> weights_;
  std::vector<std::int32_t> indices_;
  std::vector<std::int64_t> row_starts_;
};

template <class T>
void distances(const Model& model, const MatrixView& rows) {
  const std::size_t count = rows.rows * model.centers.rows;
  transform(model, rows, std::span(Buffer<T>(count).data(), count));
}

Work file_work(const std::string& task, const Given& given) {
  const std::string path = given.text("rows");
  const auto arena = std::make_shared<tbb::task_arena>(static_cast<int>(given.count("threads")));
  if (task == "read")
    return [=](auto) {
      arena->execute([&] { io::read_to_fit(*io::open_source({&path, 1}), {}); });
    };
  const std::shared_ptr<io::Source> source = io::open_source({&path, 1});
  return [=, labels = Paged(Labels(io::read_to_fit(*source, {}).cells.size()))](auto) {
    io::Outputs outputs({});
    arena->execute([&] { source->write(*outputs.open(path + ".out"), {labels, 1}); });
    outputs.commit();
  };
}

/// Does what is not to be timed, and returns the rest.
Work prepare(const std::string& task, const Given& given) {
  const MatrixView& rows = given.rows;
  if (task == "read" || task == "write") return file_work(task, given);
  if (task == "fit") return [&](auto seed) { fit(rows, given.fit(seed)); };
  if (task == "start") return [&](auto seed) { starting_rows(rows, given.fit(seed)); };
  if (task == "choose_k") {
    return [&](auto seed) {
      FitOptions options = given.fit(seed);
      options.k_range = {std::vector<std::int64_t>(options.k - 1)};
      std::iota(options.k_range->values.begin(), options.k_range->values.end(), 2);
      fit(rows, options);
    };
  }
  if (task == "mini_batch")
    return [&](auto seed) { fit_mini_batch(rows, {.k = given.count("k"), .seed = seed}); };
  if (task == "partial_fit") {
    return [&, size = static_cast<std::size_t>(given.count("batch"))](auto seed) {
      MiniBatchState state;
      for (std::size_t first = 0; first < rows.rows; first += size) {
        const MatrixView batch = rows.slice(first, std::min(size, rows.rows - first));
        state = partial_fit(std::move(state), batch, {.k = given.count("k"), .seed = seed}).state;
      }
    };
  }
  if (task == "predict") return [&, model = given.model()](auto) { predict(model, rows); };
  if (task == "transform") {
    const auto to = rows.type == ElementType::float32 ? distances<float> : distances<double>;
    return [&, to, model = given.model()](auto) { to(model, rows); };
  }
  if (task == "fit_table") return [&](auto seed) { fit(given.table, given.table_fit(seed)); };
  if (task == "predict_table" || task == "explain") {
    const TableModel model = fit(given.table, given.table_fit(0)).model;
    if (task == "predict_table") return [&, model](auto) { predict(model, given.table); };
    return [model](auto) { explain(model); };
  }
  if (task == "classify") {
    return [&, classes = given.numbers<std::int32_t>("classes")](auto seed) {
      fit_classifier(rows, classes, given.fit(seed));
    };
  }
  if (task == "train_quantizer")
    return [&](auto seed) { train_quantizer(rows, given.quantizer(seed)); };
  if (task == "encode" || task == "decode") {
    const Quantizer quantizer = train_quantizer(rows, given.quantizer(0)).quantizer;
    if (task == "encode") return [&, quantizer](auto) { encode(quantizer, rows); };
    return [&, quantizer, codes = std::get<0>(encode(quantizer, rows))](auto) {
      const std::size_t count = rows.rows * rows.columns;
      decode(quantizer, std::span(codes), std::span(Buffer<float>(count).data(), count));
    };
  }
  if (task == "palette") {
    return [&, samples = given.numbers<std::uint8_t>("rows")](auto seed) {
      reduce_colors({samples.data(), rows.columns / 3, rows.rows},
                    {.colors = given.count("k"), .seed = seed});
    };
  }
  throw OptionError("no such task: " + task);
}

}  // namespace
}  // namespace kentron

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  const kentron::Given given({argv + 2, argv + argc});
  const kentron::Work work = kentron::prepare(argv[1], given);
  for (std::uint64_t seed = 0; std::cin >> seed;) {
    const std::clock_t cpu_began = std::clock();
    const auto began = std::chrono::steady_clock::now();
    work(seed);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    const double cpu_seconds = static_cast<double>(std::clock() - cpu_began) / CLOCKS_PER_SEC;
    std::cout << taken.count() << ' ' << cpu_seconds << std::endl;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
