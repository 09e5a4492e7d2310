#include "io/arrow_parts.hpp"

#include <tbb/task_arena.h>

#include "data/arrow_table.hpp"

namespace kentron::io {

ArrowParts::ArrowParts(std::span<const Wanted> wanted, const NaValues& na, RunOptions run)
    : wanted_(wanted),
      na_(na),
      run_(std::move(run)),
      joined_(wanted, na),
      cells_(ElementType::float64, wanted.size()) {}

void ArrowParts::add(const data::ArrowBatches& part, std::optional<std::size_t> index) {
  if (!header_) header_ = part.header();
  require_same_names(part.header().names, header_->names);
  using As = Wanted::As;
  std::vector<data::Need> needs;
  for (const Wanted& column : wanted_) {
    needs.push_back(column.as == As::unused  ? data::Need::gaps
                    : column.as == As::guess ? data::Need::role
                    : column.as == As::text  ? data::Need::categories
                                             : data::Need::values);
  }
  const std::size_t earlier_rows = cells_.size();
  const Window room = part.rows() > 0 ? cells_.grow(memory_, part.rows(), index)
                                      : Window{cells_.shape().slice(0, 0)};
  const JoinedColumns::Changes changes = joined_.add(
      PartColumns::of(data::read_arrow_cells(part, needs, na_, run_, room.values()), room.rows));
  if (changes.of_part.empty() && changes.of_earlier_parts.empty()) return;
  tbb::task_arena(static_cast<int>(Context(run_).workers())).execute([&] {
    changes.of_part.apply(room);
    if (changes.of_earlier_parts.empty()) return;
    cells_.for_each_window(memory_, 0, [&](const Window& window) {
      if (window.first < earlier_rows) changes.of_earlier_parts.apply(window);
    });
  });
}

data::PagedTable ArrowParts::table() const {
  return {{.columns = columns().columns,
           .cells = {},
           .named = header_ && header_->in_file,
           .expendable = true},
          cells_};
}

}  // namespace kentron::io
