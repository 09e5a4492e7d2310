// The model that files hold: its parts, its descriptions, and saving and loading it.

#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "base/buffer.hpp"
#include "calls.hpp"
#include "data/header.hpp"
#include "io/input.hpp"
#include "io/model_file.hpp"
#include "io/output.hpp"
#include "kentron/explanation.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"

namespace kentron::python {
namespace {

/// The model of plain numbers. Columns past the centers' own are those of further sub-spaces.
TableModel model_of(const Dense& centers, std::string_view metric, std::size_t columns,
                    const std::vector<std::string>& names) {
  TableModel model{.columns = {},
                   .named = !names.empty(),
                   .metric = parse_metric(metric),
                   .centers = widened(view_of(centers)),
                   .plain = true};
  for (std::size_t j = 0; j < columns; ++j) {
    model.columns.push_back({model.named ? names.at(j) : data::default_name(j),
                             j < model.centers.columns ? "" : "in a further sub-space"});
  }
  return model;
}

/// Whether rows are compared with the centers just as they are.
bool takes_vectors(const TableModel& model) {
  return model.plain && model.scaling == Scaling::none && model.na.given.empty() &&
         std::ranges::all_of(model.columns, [](const ModelColumn& column) {
           return column.role() == Role::numeric && std::isnan(column.fill);
         });
}

nb::list columns_of(const TableModel& model) {
  nb::list columns;
  for (const ModelColumn& column : model.columns) {
    columns.append(nb::make_tuple(column.name, column.reason, column.is_date));
  }
  return columns;
}

nb::tuple own_centers_of(const TableModel& model) {
  nb::list columns;
  for (const Column& column : centers_table(model).columns) {
    columns.append(nb::make_tuple(column.name, column.values));
  }
  return nb::make_tuple(columns, array_of(own_centers(model), ElementType::float64));
}

void add_profile(nb::list& lines, const ExplainedGroup& group, std::size_t index,
                 const ExplainedColumn& column) {
  const ColumnAverages& averages = column.averages;
  for (std::size_t i = 0; i < averages.overall.size(); ++i) {
    lines.append(nb::make_tuple(
        group.name, group.rows, averages.name,
        averages.is_number() ? std::nullopt : std::optional(averages.categories[i]),
        averages.clusters.row(index)[i], averages.overall[i], column.contrast(index, i)));
  }
}

nb::list profile_of(const TableModel& model) {
  const Explanation explanation = explain(model);
  nb::list lines;
  for (std::size_t i = 0; i < explanation.groups.size(); ++i) {
    for (const auto* columns : {&explanation.columns, &explanation.described}) {
      for (const auto& column : *columns) add_profile(lines, explanation.groups[i], i, column);
    }
  }
  return lines;
}

nb::object record_of(const TableModel& model) {
  if (!model.record) return nb::none();
  const FitRecord& record = *model.record;
  return nb::make_tuple(record.error, record.iterations, tuple_of(record.choice));
}

using TargetTuple = std::tuple<std::string, std::vector<std::string>, Labels>;

std::optional<TargetTuple> target_of(const TableModel& model) {
  if (!model.target) return std::nullopt;
  return TargetTuple(model.target->name, model.target->classes, model.target->of_centers);
}

std::string file_text(TableModel model, std::string attachment) {
  model.attachment = std::move(attachment);
  return io::format_model(model);
}

void write_file(const nb::bytes& path, std::string_view text) {
  try {
    io::Outputs outputs({});
    outputs.open(path.c_str())->write(text);
    outputs.commit();
  } catch (const Error& error) {
    PyErr_SetObject(PyExc_OSError, nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
    throw nb::python_error();
  }
}

}  // namespace

void define_models(nb::module_& module) {
  nb::class_<TableModel>(module, "Model")
      .def_static("of_centers", model_of)
      .def_static(
          "read",
          [](const nb::bytes& path) { return io::parse_model(io::read_file(path.c_str()).view); })
      .def("__getstate__", io::format_model)
      .def("__setstate__",
           [](TableModel& model, std::string_view text) {
             new (&model) TableModel(io::parse_model(text));
           })
      .def_ro("named", &TableModel::named)
      .def_ro("attachment", &TableModel::attachment)
      .def_prop_ro("metric", [](const TableModel& model) { return name_of(model.metric); })
      .def_prop_ro("takes_vectors", takes_vectors)
      .def_prop_ro("columns", columns_of)
      .def_prop_ro("record", record_of)
      .def_prop_ro("target", target_of)
      .def("set_target",
           [](TableModel& model, std::string name, std::vector<std::string> classes,
              Labels of_centers) {
             model.target = {std::move(name), std::move(classes), std::move(of_centers)};
           })
      .def("own_centers", own_centers_of)
      .def("profile", profile_of)
      .def("summary", [](const TableModel& model) { return report::summary_text(model); })
      .def("page", [](const TableModel& model) { return report::html_page(model); })
      .def("file_text", file_text);
  module.def("write_file", write_file);
}

}  // namespace kentron::python
