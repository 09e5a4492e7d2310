// Both ends of a fit on several machines. Python only carries the bytes between them.

#include "group.hpp"

#include "data/asides.hpp"
#include "data/table_fit.hpp"
#include "group/group_table.hpp"
#include "group/worker.hpp"

namespace kentron::python {
namespace {

group::Link link_to(const Group& group) {
  return [&group](const std::string& request) {
    const nb::gil_scoped_acquire gil;
    std::vector<std::string> replies;
    for (const nb::handle reply : group.exchange(nb::bytes(request.data(), request.size()))) {
      const auto bytes = nb::cast<nb::bytes>(reply);
      replies.emplace_back(bytes.c_str(), bytes.size());
    }
    return replies;
  };
}

std::vector<io::Wanted> wanted_of(const Cells& cells, const TableOptions& options) {
  return io::wanted_to_fit(cells.source()->header(), data::with_asides_used(options));
}

/// With a hold on its weights.
struct Worker {
  Weights weights;
  std::unique_ptr<group::Worker> own;
};

Worker worker_of_rows(const std::vector<Rows>& partitions, const std::vector<std::size_t>& indices,
                      const Weights& weights, const Run& run) {
  group::Holding holding{{}, span_of(weights)};
  for (std::size_t i = 0; i < partitions.size(); ++i) {
    holding.partitions.push_back({{{}, partitions[i].paged()}, indices.at(i)});
  }
  return {weights, std::make_unique<group::Worker>(std::move(holding), options_of(run))};
}

Worker worker_of_table(const std::vector<Cells>& partitions,
                       const std::vector<std::size_t>& indices, const Weights& weights,
                       const Run& how, const nb::dict& settings) {
  const TableOptions options = table_options(settings, {});
  const RunOptions run = options_of(how);
  group::Holding holding{{}, span_of(weights), wanted_of(partitions.at(0), options), options.na};
  without_gil([&] {
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      holding.partitions.push_back({partitions[i].to_fit(options, run), indices.at(i)});
    }
  });
  return {weights, std::make_unique<group::Worker>(std::move(holding), run)};
}

nb::bytes reply(Worker& worker, const nb::bytes& request) {
  const std::string_view asked(request.c_str(), request.size());
  const std::string bytes = without_gil([&] { return worker.own->reply(asked); });
  return nb::bytes(bytes.data(), bytes.size());
}

}  // namespace

Fit fit_data(const Group& group, const FitOptions& options, const RunOptions& run) {
  Context context(run);
  group::Workers workers(link_to(group));
  return group::GroupTable(context, workers, group.count).fit(options);
}

TableFit fit_data(const Group& group, const TableOptions& options, const RunOptions& run) {
  Context context(run);
  group::Workers workers(link_to(group));
  const io::PartColumns joined =
      group::join_columns(workers, wanted_of(group.like, options), options.na);
  const bool named = group.like.source()->header().in_file;
  group::GroupTable table(context, workers, group.count,
                          {.columns = joined.columns, .cells = {}, .named = named}, {joined});
  return data::fit_table(context, table, options);
}

void define_group(nb::module_& module) {
  using nb::arg;
  nb::class_<Group>(module, "Group").def(nb::init<nb::callable, std::size_t, Cells>());
  nb::class_<Worker>(module, "Worker")
      .def_static("of_rows", worker_of_rows, arg(), arg(), arg().none(), arg())
      .def_static("of_table", worker_of_table, arg(), arg(), arg().none(), arg(), arg())
      .def("reply", reply);
}

}  // namespace kentron::python
