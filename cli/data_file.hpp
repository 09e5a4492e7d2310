#pragma once

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <memory>
#include <string>

#include "base/context.hpp"
#include "io/input.hpp"
#include "io/source.hpp"

namespace kentron::cli {

/// Runs a step on a file with as many threads as the library would use, naming it in errors.
template <class Work>
auto work_on(const std::string& path, const RunOptions& run, Work work) {
  tbb::task_arena arena(static_cast<int>(Context(run).workers()));
  return arena.execute([&] { return io::about_file(path, work); });
}

/// The open parts of a table, and the table as it was last read from them.
class DataFile {
 public:
  DataFile(std::span<const std::string> parts, const io::CsvOptions& csv, const RunOptions& run);

  void read_to_fit(const TableOptions& options);
  /// Also reads the left-out columns at these positions of the model, as text.
  void read_to_predict(const TableModel& model, std::span<const std::size_t> further = {});

  /// Runs the library on the table, naming the file in errors, and the place of a bad row or cell.
  template <class Work>
  auto run(Work work) const {
    return io::about_file(path_, [&] {
      try {
        return work(table_);
      } catch (const RowError& error) {
        throw DataError(
            fmt::format("{}: the row {}", source_->place_of(error.row, 0), error.fault));
      } catch (const CellError& error) {
        throw DataError(
            fmt::format("{}: {}", source_->place_of(error.row, error.column), error.fault));
      }
    });
  }

  /// The same, for work that needs all the cells at once.
  template <class Work>
  auto run_on_whole(Work work) const {
    return run(
        [&](const data::PagedTable& table) { return work(table.whole(Memory(run_.memory))); });
  }

  void write_results(io::Output& output, const io::RowResults& results) const;

 private:
  /// Empty if there are several parts, which name themselves.
  std::string path_;
  const RunOptions& run_;
  std::unique_ptr<io::Source> source_;
  data::PagedTable table_;
};

}  // namespace kentron::cli
