// Fits and predictions on tables, by the very steps that the command takes with a file.

#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "calls.hpp"
#include "data/asides.hpp"
#include "data/rows.hpp"
#include "io/array_source.hpp"
#include "io/arrow_source.hpp"
#include "kentron/classifier.hpp"
#include "report/page.hpp"

namespace kentron::python {
namespace {

using Names = std::vector<std::string>;
using Classes = Vector<std::int32_t>;

/// A data frame or an array, with a hold on its memory.
class Cells {
 public:
  explicit Cells(Dense array) : array_(std::move(array)) {}
  explicit Cells(const nb::capsule& capsule) {
    ArrowArrayStream& stream = stream_in(capsule);
    batches_ = without_gil([&] { return std::make_shared<data::ArrowBatches>(stream); });
  }

  [[nodiscard]] std::unique_ptr<io::Source> source(const RunOptions& run = {}) const {
    if (batches_) return std::make_unique<io::ArrowSource>(batches_, run);
    return io::make_array_source({view_of(array_), {}});
  }

  [[nodiscard]] std::size_t rows() const { return batches_ ? batches_->rows() : array_.shape(0); }

 private:
  Dense array_;
  std::shared_ptr<const data::ArrowBatches> batches_;
};

template <class T>
T entry(const nb::dict& settings, const char* name) {
  return nb::cast<T>(settings[name]);
}

FitOptions search_options(const nb::dict& settings, const Weights& weights) {
  FitOptions options{.metric = parse_metric(entry<std::string>(settings, "metric")),
                     .effort = parse_effort(entry<std::string>(settings, "effort")),
                     .init = parse_init(entry<std::string>(settings, "init")),
                     .restarts = entry<std::int64_t>(settings, "restarts"),
                     .max_iter = entry<std::int64_t>(settings, "max_iter"),
                     .tol = entry<double>(settings, "tol"),
                     .seed = entry<std::uint64_t>(settings, "seed"),
                     .weights = span_of(weights)};
  set_k(options, settings["k"]);
  if (weights && std::ranges::count(options.weights, 0) == std::ssize(options.weights)) {
    throw DataError("every sample_weight is zero");
  }
  return options;
}

TableOptions table_options(const nb::dict& settings, const Weights& weights) {
  TableOptions options{.fit = search_options(settings, weights),
                       .columns = entry<Names>(settings, "columns"),
                       .ignore = entry<Names>(settings, "ignore"),
                       .categorical = entry<Names>(settings, "categorical"),
                       .weights = entry<std::string>(settings, "weights"),
                       .categories = parse_categories(entry<std::string>(settings, "categories")),
                       .na = {entry<Names>(settings, "na"), entry<bool>(settings, "usual_na")},
                       .describe = entry<Names>(settings, "describe"),
                       .truth = entry<std::string>(settings, "truth")};
  using Choice = std::optional<std::string>;
  if (const auto name = entry<Choice>(settings, "scale")) options.scaling = parse_scaling(*name);
  if (const auto name = entry<Choice>(settings, "missing")) options.missing = parse_missing(*name);
  return options;
}

/// An array counts as a table without a header.
Table table_to_fit(const Cells& cells, const TableOptions& options, const RunOptions& run) {
  Table table = io::read_to_fit(*cells.source(run), data::with_asides_used(options))
                    .whole(Memory::unlimited());
  table.vectors = false;
  return table;
}

nb::tuple tuple_of_fit(TableFit fit) {
  return nb::make_tuple(std::move(fit.model), array_of(std::move(fit.labels)), fit.notes,
                        fit.warnings);
}

nb::tuple fit_table(const Cells& cells, const Weights& weights, const nb::dict& settings,
                    const Cells* start, const Run& how) {
  TableOptions options = table_options(settings, weights);
  const RunOptions run = options_of(how);
  return tuple_of_fit(without_gil([&] {
    const Table centers = start != nullptr ? io::read_whole(*start->source(run)) : Table();
    if (start != nullptr) options.start = &centers;
    return fit(table_to_fit(cells, options, run), options, run);
  }));
}

Table with_column(Table table, Column column, std::span<const std::int32_t> codes) {
  const std::size_t width = table.columns.size();
  const data::Rows rows = data::Rows::allocate(codes.size(), width + 1);
  double* cell = rows.writable;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    for (std::size_t j = 0; j < width; ++j) *cell++ = data::value_at(table.cells, i, j);
    *cell++ = codes[i];
  }
  table.columns.push_back(std::move(column));
  table.cells = rows.view;
  table.owner = rows.owner;
  table.expendable = true;
  return table;
}

nb::tuple classify_table(const Cells& cells, const Weights& weights, const nb::dict& settings,
                         const std::string& target, const Names& names, const Classes& classes,
                         const Run& how) {
  if (classes.size() != cells.rows()) throw DataError("each row must have one class");
  const TableOptions options = table_options(settings, weights);
  const RunOptions run = options_of(how);
  return tuple_of_fit(without_gil([&] {
    const Table table =
        with_column(table_to_fit(cells, options, run), {target, Column::Type::text, names, true},
                    {classes.data(), classes.size()});
    return fit_classifier(table, target, options, run);
  }));
}

nb::tuple classify_rows(const Rows& rows, const Weights& weights, const nb::dict& settings,
                        const Classes& classes, const Run& how) {
  const FitOptions options = search_options(settings, weights);
  Prototypes found = without_gil([&] {
    return fit_classifier(rows.view(), {classes.data(), classes.size()}, options, options_of(how));
  });
  return nb::make_tuple(array_of(std::move(found.fit.model.centers), rows.view().type),
                        found.classes, found.fit.iterations);
}

nb::tuple label_table(const TableModel& model, const Cells& cells, bool distances, const Run& how) {
  const RunOptions run = options_of(how);
  TablePrediction found = without_gil([&] {
    const Table table = io::read_to_predict(*cells.source(run), model).whole(Memory::unlimited());
    return distances ? assess(model, table, run) : predict(model, table, run);
  });
  return nb::make_tuple(array_of(std::move(found.labels)), array_of(std::move(found.distances)),
                        found.notes);
}

double error_of(const TableModel& model, const Vector<double>& distances, const Weights& weights) {
  long double sum = 0;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const double weight = weights ? (*weights)(i) : 1;
    if (!(weight >= 0 && std::isfinite(weight))) throw RowError(i, "needs a weight of 0 or more");
    sum += weight * distances(i) * (model.metric == Metric::euclidean ? distances(i) : 1);
  }
  return static_cast<double>(sum);
}

std::string page_of(const TableModel& model, const Cells& cells, const Run& how) {
  const RunOptions run = options_of(how);
  return without_gil([&] {
    const auto source = cells.source(run);
    const Names& present = source->header().names;
    std::vector<std::size_t> further = report::further_columns_shown(model);
    std::erase_if(further, [&](std::size_t j) {
      return std::ranges::find(present, model.columns[j].name) == present.end();
    });
    return report::html_page(
        model, io::read_to_predict(*source, model, further).whole(Memory::unlimited()), run);
  });
}

}  // namespace

void define_tables(nb::module_& module) {
  using nb::arg;
  nb::class_<Cells>(module, "Cells")
      .def(nb::init<const nb::capsule&>(), nb::kw_only(), arg("stream"))
      .def(nb::init<const Dense&>())
      .def_prop_ro("count", &Cells::rows)
      .def_prop_ro("names", [](const Cells& cells) { return cells.source()->header().names; });
  module.def("fit_table", fit_table, arg(), arg().none(), arg(), arg().none(), arg());
  module.def("classify_table", classify_table, arg(), arg().none(), arg(), arg(), arg(), arg(),
             arg());
  module.def("classify_rows", classify_rows, arg(), arg().none(), arg(), arg(), arg());
  module.def("label_table", label_table);
  module.def("error_of", error_of, arg(), arg(), arg().none());
  module.def("page_of", page_of);
}

}  // namespace kentron::python
