#include "cells.hpp"

#include <algorithm>

#include "data/asides.hpp"
#include "io/array_source.hpp"
#include "io/arrow_source.hpp"

namespace kentron::python {
namespace {

using Names = std::vector<std::string>;

template <class T>
T entry(const nb::dict& settings, const char* name) {
  return nb::cast<T>(settings[name]);
}

}  // namespace

Cells::Cells(const nb::capsule& capsule) {
  ArrowArrayStream& stream = stream_in(capsule);
  batches_ = without_gil([&] { return std::make_shared<data::ArrowBatches>(stream); });
}

std::unique_ptr<io::Source> Cells::source(const RunOptions& run) const {
  if (batches_) return std::make_unique<io::ArrowSource>(batches_, run);
  return io::make_array_source(rows_);
}

data::PagedTable Cells::to_fit(const TableOptions& options, const RunOptions& run) const {
  data::PagedTable table = io::read_to_fit(*source(run), data::with_asides_used(options));
  table.head.vectors = false;
  return table;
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

}  // namespace kentron::python
