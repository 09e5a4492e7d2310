#include "group/resumable_fit.hpp"

#include <atomic>
#include <functional>
#include <string>

#include "data/table_fit.hpp"
#include "group/group_table.hpp"
#include "group/worker.hpp"

namespace kentron::group {
namespace {

/// It does not depend on the windows or on the threads.
std::uint64_t hash_of(Context& context, const PagedRows& rows) {
  std::atomic<std::uint64_t> total = 0;
  const std::size_t row_bytes = rows.shape().row_bytes();
  rows.for_each_window(context.memory(), 0, [&](const Window& window) {
    context.parallel(window.rows.rows, 64 + 4 * row_bytes, [&](const Share& share) {
      std::uint64_t sum = 0;
      for (std::size_t i = share.first; i < share.end(); ++i) {
        const std::string_view row(window.values<char>() + i * row_bytes, row_bytes);
        sum += random_bits(std::hash<std::string_view>()(row), window.index + i);
      }
      total += sum;
    });
  });
  return total;
}

std::string fingerprint(Context& context, const data::PagedTable& table,
                        std::span<const double> more_weights) {
  std::string print = std::to_string(hash_of(context, table.cells));
  for (const std::span<const double> weights : {std::span(table.head.weights), more_weights}) {
    print += ' ' + std::to_string(hash_of(context, MatrixView(weights.data(), weights.size(), 1)));
  }
  for (const Column& column : table.head.columns) {
    print += '\n' + column.name;
    for (const std::string& value : column.values) print += '\t' + value;
  }
  return print;
}

}  // namespace

data::PagedFit resumable_fit(const data::PagedTable& table, const TableOptions& options,
                             const RunOptions& run, Journal& journal) {
  Context context(run);
  Worker worker({{{table}}, options.fit.weights}, run);
  // With this, no request is like one about other data.
  std::string data = fingerprint(context, table, options.fit.weights);
  const bool is_new = journal.empty();
  bool journaled = true;
  Workers workers([&](const std::string& request) {
    const std::string asked = std::exchange(data, "") + request;
    std::optional<std::string> reply = journaled ? journal.replay(asked) : std::nullopt;
    if (reply) return std::vector{std::move(*reply)};
    reply = worker.reply(request);
    if (journaled) journal.record(asked, *reply);
    return std::vector{std::move(*reply)};
  });
  GroupTable group(context, workers, table.cells.size(), table.head);
  TableFit fit;
  try {
    fit = data::fit_table(context, group, options);
  } catch (const DataError&) {
    // The data or the options must change, so there is nothing to resume.
    if (is_new) journal.clear();
    throw;
  }
  journaled = false;
  workers.ask(Confirm{});
  return {std::move(fit), worker.labels()};
}

}  // namespace kentron::group
