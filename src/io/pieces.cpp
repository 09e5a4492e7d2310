#include "io/pieces.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace kentron::io {

void write_pieces(Output& output, std::size_t pieces,
                  const std::function<std::string(std::size_t)>& make) {
  constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
  std::size_t next = 0;
  const auto count = [&](tbb::flow_control& control) {
    if (next == pieces) control.stop();
    return next++;
  };
  const auto write = [&](const std::string& piece) { output.write(piece); };
  tbb::parallel_pipeline(
      2 * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, std::size_t>(kInOrder, count) &
          tbb::make_filter<std::size_t, std::string>(tbb::filter_mode::parallel, make) &
          tbb::make_filter<std::string, void>(kInOrder, write));
}

void write_rows(Output& output, std::size_t rows, std::size_t columns,
                const std::function<void(std::string&, std::size_t)>& append_row) {
  constexpr std::size_t kCellsInPiece = 1 << 15;
  const std::size_t step = 1 + kCellsInPiece / (columns + 1);
  write_pieces(output, (rows + step - 1) / step, [&](std::size_t piece) {
    std::string text;
    const std::size_t end = std::min(rows, (piece + 1) * step);
    for (std::size_t row = piece * step; row < end; ++row) append_row(text, row);
    return text;
  });
}

}  // namespace kentron::io
