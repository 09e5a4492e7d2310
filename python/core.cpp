// The extension module: it converts arguments, results and errors, and does nothing else.

#include <string>
#include <tuple>

#include "base/buffer.hpp"
#include "fit/api.hpp"
#include "group.hpp"
#include "kentron/mini_batch.hpp"
#include "kentron/transform.hpp"

namespace kentron::python {
namespace {

constexpr std::string_view kTableAdvice =
    "kentron.TableKMeans takes tables with missing values, text and categories";

/// The centers, their weights, the steps, and the rows since the last review.
using State = std::tuple<Dense, Vector<double>, std::int64_t, std::size_t>;

Fit fit_data(const Rows& rows, const FitOptions& options, const RunOptions& run) {
  return fit_rows(rows.paged(), options, run);
}

ElementType type_of(const Rows& rows) { return rows.paged().shape().type; }
ElementType type_of(const Group& group) { return group.like.type(); }

template <class Data>
nb::tuple fit_matrix(const Data& rows, const Weights& weights, nb::handle k,
                     std::string_view metric, std::string_view effort, std::string_view init,
                     const std::optional<Dense>& start, std::int64_t restarts,
                     std::int64_t max_iter, double tol, std::uint64_t seed, const Run& how,
                     const nb::object& on_iteration) {
  FitOptions options{.metric = parse_metric(metric),
                     .effort = parse_effort(effort),
                     .init = parse_init(init),
                     .start = start ? std::optional(view_of(*start)) : std::nullopt,
                     .restarts = restarts,
                     .max_iter = max_iter,
                     .tol = tol,
                     .seed = seed,
                     .weights = span_of(weights)};
  set_k(options, k);
  RunOptions run = options_of(how);
  if (!on_iteration.is_none()) {
    run.on_progress = [&](const Progress& progress) {
      if (progress.stage == Progress::Stage::seeding) return;
      const nb::gil_scoped_acquire gil;
      on_iteration(progress.stage == Progress::Stage::searching, progress.run, progress.step,
                   progress.moved);
    };
  }
  Fit result = without_gil([&] { return fit_data(rows, options, run); });
  return nb::make_tuple(
      array_of(std::move(result.model.centers), type_of(rows)), array_of(std::move(result.labels)),
      result.error, result.iterations, result.converged,
      std::ssize(result.weights) - std::ranges::count(result.weights, 0), tuple_of(result.choice));
}

nb::tuple plus_plus(const Rows& rows, const Weights& weights, std::int64_t k,
                    std::string_view metric, std::int64_t trials, std::uint64_t seed,
                    const Run& run) {
  const FitOptions options{.k = k,
                           .metric = parse_metric(metric),
                           .trials = trials,
                           .seed = seed,
                           .weights = span_of(weights)};
  const auto chosen =
      without_gil([&] { return starting_rows(rows.view(), options, options_of(run)); });
  Matrix centers(0, rows.view().columns);
  for (const std::size_t row : chosen) append_row(centers, rows.view(), row);
  return nb::make_tuple(array_of(std::move(centers), rows.view().type),
                        array_of(std::vector<std::int64_t>(chosen.begin(), chosen.end())));
}

nb::tuple fit_batches(const Rows& rows, const Weights& weights, bool partial,
                      const std::optional<State>& saved, std::int64_t k, std::string_view metric,
                      std::string_view init, const std::vector<Dense>& starts,
                      std::int64_t restarts, std::int64_t init_size, std::int64_t batch_size,
                      std::int64_t max_iter, double tol,
                      std::optional<std::int64_t> max_no_improvement, double reassignment_ratio,
                      bool compute_labels, std::uint64_t seed, const Run& how,
                      const nb::object& on_step) {
  MiniBatchOptions options{.k = k,
                           .metric = parse_metric(metric),
                           .init = parse_init(init),
                           .restarts = restarts,
                           .init_size = init_size,
                           .batch_size = batch_size,
                           .max_iter = max_iter,
                           .tol = tol,
                           .max_no_improvement = max_no_improvement,
                           .reassignment_ratio = reassignment_ratio,
                           .compute_labels = compute_labels,
                           .seed = seed,
                           .weights = span_of(weights)};
  for (const Dense& start : starts) options.starts.push_back(view_of(start));
  if (!on_step.is_none()) {
    options.on_step = [&](const BatchProgress& progress) {
      const nb::gil_scoped_acquire gil;
      on_step(progress.step, progress.most_steps, progress.error, progress.smoothed_error);
    };
  }
  MiniBatchState before;
  if (saved) {
    const auto& [centers, met, steps, rows_since_review] = *saved;
    before = {{widened(view_of(centers)), options.metric},
              view_of(centers).type,
              {met.data(), met.data() + met.size()},
              steps,
              rows_since_review};
  }
  MiniBatchFit result = without_gil([&] {
    return partial ? partial_fit(std::move(before), rows.view(), options, options_of(how))
                   : fit_mini_batch(rows.view(), options, options_of(how));
  });
  MiniBatchState& state = result.state;
  return nb::make_tuple(
      nb::make_tuple(array_of(std::move(state.model.centers), state.type),
                     array_of(std::move(state.weights)), state.steps, state.rows_since_review),
      array_of(std::move(result.labels)), result.error, result.iterations,
      static_cast<int>(result.ending), result.unfilled);
}

nb::object predict_rows(const Rows& rows, const Dense& centers, std::string_view metric,
                        const Run& run) {
  const ModelView model(view_of(centers), parse_metric(metric));
  return array_of(without_gil(
      [&] { return label_rows(model, rows.paged(), {}, options_of(run), false).labels; }));
}

template <class T>
nb::object distances_as(const Rows& rows, const ModelView& model, const Run& run) {
  const std::size_t size = rows.view().rows * model.centers.rows;
  auto* held = new Buffer<T>(size);
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<Buffer<T>*>(p); });
  without_gil(
      [&] { transform(model, rows.view(), std::span(held->data(), size), options_of(run)); });
  return nb::ndarray<nb::numpy, T>(held->data(), {rows.view().rows, model.centers.rows}, owner)
      .cast();
}

nb::object distances(const Rows& rows, const Dense& centers, std::string_view metric,
                     const Run& run) {
  const ModelView model(view_of(centers), parse_metric(metric));
  return rows.view().type == ElementType::float32 ? distances_as<float>(rows, model, run)
                                                  : distances_as<double>(rows, model, run);
}

double error(const Rows& rows, const Weights& weights, const Dense& centers,
             std::string_view metric, const Run& run) {
  const Model model{widened(view_of(centers)), parse_metric(metric)};
  return without_gil([&] {
    // Labelling alone may estimate the error of sparse rows.
    return rows.paged().shape().sparse()
               ? assess(model, rows.view(), span_of(weights), options_of(run)).error
               : label_rows(model, rows.paged(), span_of(weights), options_of(run), true).error;
  });
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceError& failure) {
    PyErr_SetString(PyExc_RuntimeError, failure.what());
  } catch (const StorageError& failure) {
    PyErr_SetString(PyExc_OSError, failure.what());
  } catch (const Error& failure) {
    std::string message = failure.what();
    if (message.starts_with("the data contains NaN")) message.append("; ").append(kTableAdvice);
    PyErr_SetString(PyExc_ValueError, message.c_str());
  }
}

void define(nb::module_& module) {
  using nb::arg;
  nb::register_exception_translator(translate);
  module.attr("version") = version();
  module.attr("table_advice") = kTableAdvice;
  define_rows(module);
  define_tables(module);
  define_group(module);
  const auto define_fit = [&](auto function) {
    module.def("fit", function, arg("rows"), arg("weights").none(), arg("k"), arg("metric"),
               arg("effort"), arg("init"), arg("start").none(), arg("restarts"), arg("max_iter"),
               arg("tol"), arg("seed"), arg("run"), arg("on_iteration").none());
  };
  define_fit(fit_matrix<Rows>);
  define_fit(fit_matrix<Group>);
  module.def("plus_plus", plus_plus, arg("rows"), arg("weights").none(), arg("k"), arg("metric"),
             arg("trials"), arg("seed"), arg("run"));
  module.def("fit_batches", fit_batches, arg("rows"), arg("weights").none(), arg("partial"),
             arg("state").none(), arg("k"), arg("metric"), arg("init"), arg("starts"),
             arg("restarts"), arg("init_size"), arg("batch_size"), arg("max_iter"), arg("tol"),
             arg("max_no_improvement").none(), arg("reassignment_ratio"), arg("compute_labels"),
             arg("seed"), arg("run"), arg("on_step").none());
  module.def("predict", predict_rows, arg("rows"), arg("centers"), arg("metric"), arg("run"));
  module.def("transform", distances, arg("rows"), arg("centers"), arg("metric"), arg("run"));
  module.def("error", error, arg("rows"), arg("weights").none(), arg("centers"), arg("metric"),
             arg("run"));
  define_command(module);
  define_models(module);
  define_quantizer(module);
}

}  // namespace
}  // namespace kentron::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  // A Dask worker that is closed in mid-fit exits with its share alive, which is no leak.
  nanobind::set_leak_warnings(false);
  kentron::python::define(module);
}
