// Usage: time_csv FILE THREADS. Prints the seconds to read the file as `kentron fit` does, and to
// write it as --out does. On one thread they are CPU time.

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <ctime>
#include <string>
#include <vector>

#include "io/source.hpp"

namespace io = kentron::io;

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int threads = std::stoi(argv[2]);
  const auto now = [threads] {
    timespec time{};
    clock_gettime(threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
  };
  io::Outputs outputs({});
  tbb::task_arena(threads).execute([&] {
    const double start = now();
    const auto source = io::open_source(argv[1]);
    const kentron::Table table = io::read_to_fit(*source, {});
    const double read = now();
    const std::vector<std::int32_t> labels(table.cells.rows);
    source->write(*outputs.open("/dev/null"), {labels, 1});
    fmt::print("{} {}\n", read - start, now() - read);
  });
}
