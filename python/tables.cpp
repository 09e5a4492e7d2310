// Fits and predictions on tables, by the very steps that the command takes with a file.

#include <algorithm>
#include <cmath>

#include "data/rows.hpp"
#include "group.hpp"
#include "kentron/classifier.hpp"
#include "kentron/transform.hpp"
#include "report/page.hpp"

namespace kentron::python {
namespace {

using Names = std::vector<std::string>;
using Classes = Vector<std::int32_t>;

TableFit fit_data(const Cells& cells, const TableOptions& options, const RunOptions& run) {
  auto [result, labels] = data::fit_paged(cells.to_fit(options, run), options, run);
  result.labels = std::move(labels).to_vector();
  return std::move(result);
}

nb::tuple tuple_of_fit(TableFit fit) {
  return nb::make_tuple(std::move(fit.model), array_of(std::move(fit.labels)), fit.notes,
                        fit.warnings);
}

template <class Data>
nb::tuple fit_table(const Data& cells, const Weights& weights, const nb::dict& settings,
                    const Cells* start, const Run& how) {
  TableOptions options = table_options(settings, weights);
  const RunOptions run = options_of(how);
  return tuple_of_fit(without_gil([&] {
    const Table centers = start != nullptr ? io::read_whole(*start->source(run)) : Table();
    if (start != nullptr) options.start = &centers;
    return fit_data(cells, options, run);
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
        with_column(cells.to_fit(options, run).whole(Memory()),
                    {target, Column::Type::text, names, true}, {classes.data(), classes.size()});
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
  data::PagedPrediction found = without_gil([&] {
    return data::predict_paged(model, io::read_to_predict(*cells.source(run), model), distances,
                               run);
  });
  return nb::make_tuple(array_of(std::move(found.labels).to_vector()),
                        array_of(std::move(found.distances).to_vector()), found.notes);
}

nb::tuple transform_table(const TableModel& model, const Cells& cells, const Run& how) {
  const RunOptions run = options_of(how);
  TableDistances found = without_gil([&] {
    const data::PagedTable table = io::read_to_predict(*cells.source(run), model);
    return transform(model, table.whole(Memory::unlimited()), run);
  });
  const std::size_t k = model.centers.rows;
  const std::size_t rows = found.distances.size() / k;
  return nb::make_tuple(array_of<double>(std::move(found.distances), {rows, k}), found.notes);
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
    return report::html_page(model, io::read_to_predict(*source, model, further), run);
  });
}

}  // namespace

void define_tables(nb::module_& module) {
  using nb::arg;
  nb::class_<Cells>(module, "Cells")
      .def(nb::init<const nb::capsule&>(), nb::kw_only(), arg("stream"))
      .def(nb::init<const Rows&>())
      .def_prop_ro("count", &Cells::rows)
      .def_prop_ro("names", [](const Cells& cells) { return cells.source()->header().names; });
  module.def("fit_table", fit_table<Cells>, arg(), arg().none(), arg(), arg().none(), arg());
  module.def("fit_table", fit_table<Group>, arg(), arg().none(), arg(), arg().none(), arg());
  module.def("classify_table", classify_table, arg(), arg().none(), arg(), arg(), arg(), arg(),
             arg());
  module.def("classify_rows", classify_rows, arg(), arg().none(), arg(), arg(), arg());
  module.def("label_table", label_table);
  module.def("transform_table", transform_table);
  module.def("error_of", error_of, arg(), arg(), arg().none());
  module.def("page_of", page_of);
}

}  // namespace kentron::python
