// The extension module: it converts arguments, results and errors, and does nothing else.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "kentron/kentron.hpp"

namespace nb = nanobind;

namespace {

using Rows = nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig>;
using Centers = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Weights =
    std::optional<nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>>;

kentron::MatrixView view_of(const Rows& rows) {
  const bool single = rows.dtype() == nb::dtype<float>();
  if (!single && rows.dtype() != nb::dtype<double>()) {
    throw kentron::DataError("an array on the GPU must be float32 or float64; convert it first");
  }
  kentron::MatrixView view(static_cast<const double*>(rows.data()), rows.shape(0), rows.shape(1));
  if (single) view.type = kentron::ElementType::float32;
  if (rows.device_type() != nb::device::cpu::value) view.location = rows.device_id();
  return view;
}

std::span<const double> span_of(const Weights& weights) {
  return weights ? std::span(weights->data(), weights->size()) : std::span<const double>();
}

kentron::Matrix matrix_of(const Centers& centers) {
  kentron::Matrix matrix(0, centers.shape(1));
  matrix.append({centers.data(), centers.size()});
  matrix.rows = centers.shape(0);
  return matrix;
}

/// An array of `Element` that takes over the vector's memory.
template <class Element, class T>
nb::object array_of(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* held = new std::vector<T>(std::move(values));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return nb::ndarray<nb::numpy, Element>(held->data(), shape, owner).cast();
}

/// Float32 centers are narrowed in place, since fresh memory would take longer than the copy.
nb::object array_of(kentron::Matrix centers, kentron::ElementType type) {
  const std::initializer_list<std::size_t> shape{centers.rows, centers.columns};
  if (type == kentron::ElementType::float64)
    return array_of<double>(std::move(centers.values), shape);
  auto* bytes = reinterpret_cast<std::byte*>(centers.values.data());
  std::vector<float> row(centers.columns);
  for (std::size_t j = 0; j < centers.rows; ++j) {
    std::ranges::copy(centers.row(j), row.begin());
    std::memcpy(bytes + j * row.size() * sizeof(float), row.data(), row.size() * sizeof(float));
  }
  return array_of<float>(std::move(centers.values), shape);
}

kentron::RunOptions run_options(int threads, std::string_view device) {
  return {.threads = threads, .device = kentron::parse_device(device), .check_interrupt = [] {
            const nb::gil_scoped_acquire gil;
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
          }};
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

nb::tuple fit(const Rows& rows, const Weights& weights, std::int64_t k, std::string_view metric,
              std::string_view init, const std::optional<Rows>& start, std::int64_t restarts,
              std::int64_t max_iter, double tol, std::uint64_t seed, int threads,
              std::string_view device, const nb::object& on_iteration) {
  const kentron::FitOptions options{.k = k,
                                    .metric = kentron::parse_metric(metric),
                                    .init = kentron::parse_init(init),
                                    .start = start ? std::optional(view_of(*start)) : std::nullopt,
                                    .restarts = restarts,
                                    .max_iter = max_iter,
                                    .tol = tol,
                                    .seed = seed,
                                    .weights = span_of(weights)};
  kentron::RunOptions run = run_options(threads, device);
  if (!on_iteration.is_none()) {
    run.on_progress = [&](const kentron::Progress& progress) {
      if (progress.stage != kentron::Progress::Stage::iterating) return;
      const nb::gil_scoped_acquire gil;
      on_iteration(progress.run, progress.step, progress.moved);
    };
  }
  const kentron::MatrixView view = view_of(rows);
  kentron::Fit result = without_gil([&] { return kentron::fit(view, options, run); });
  return nb::make_tuple(array_of(std::move(result.model.centers), view.type),
                        array_of<std::int32_t>(std::move(result.labels), {view.rows}), result.error,
                        result.iterations, result.warnings);
}

nb::object predict(const Rows& rows, const Centers& centers, std::string_view metric, int threads,
                   std::string_view device) {
  const kentron::Model model{matrix_of(centers), kentron::parse_metric(metric)};
  const kentron::RunOptions run = run_options(threads, device);
  const kentron::MatrixView view = view_of(rows);
  return array_of<std::int32_t>(without_gil([&] { return kentron::predict(model, view, run); }),
                                {view.rows});
}

double error(const Rows& rows, const Weights& weights, const Centers& centers,
             std::string_view metric, int threads, std::string_view device) {
  const kentron::Model model{matrix_of(centers), kentron::parse_metric(metric)};
  const kentron::RunOptions run = run_options(threads, device);
  const kentron::MatrixView view = view_of(rows);
  return without_gil([&] { return kentron::assess(model, view, span_of(weights), run).error; });
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const kentron::DeviceError& failure) {
    PyErr_SetString(PyExc_RuntimeError, failure.what());
  } catch (const kentron::Error& failure) {
    PyErr_SetString(PyExc_ValueError, failure.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using nb::arg;
  nb::register_exception_translator(translate);
  module.attr("version") = kentron::version();
  module.def("fit", fit, arg("rows"), arg("weights").none(), arg("k"), arg("metric"), arg("init"),
             arg("start").none(), arg("restarts"), arg("max_iter"), arg("tol"), arg("seed"),
             arg("threads"), arg("device"), arg("on_iteration").none());
  module.def("predict", predict, arg("rows"), arg("centers"), arg("metric"), arg("threads"),
             arg("device"));
  module.def("error", error, arg("rows"), arg("weights").none(), arg("centers"), arg("metric"),
             arg("threads"), arg("device"));
}
