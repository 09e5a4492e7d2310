#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <thread>

#include "base/memory.hpp"
#include "kentron/options.hpp"

namespace kentron {

/// A share of a parallel loop. No two shares that run at the same time have the same `worker`.
struct Share {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t worker = 0;

  [[nodiscard]] std::size_t end() const { return first + count; }
};

/// The threads and the memory of one call into the library, and its line back to the caller.
class Context {
 public:
  explicit Context(const RunOptions& options);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] std::size_t workers() const { return workers_; }
  [[nodiscard]] const Memory& memory() const { return memory_; }

  /// How many of `items` make a share, when each takes about `cost` multiply-adds. Work too small
  /// to repay waking a thread is one share.
  [[nodiscard]] std::size_t share_size(std::size_t items, std::size_t cost) const;

  /// Cuts `items` at the multiples of `share_size`, and runs `work` on each share.
  template <class Work>
  void for_each_share(std::size_t items, std::size_t share_size, const Work& work) {
    if (items > share_size) return run_shares(items, share_size, std::cref(work));
    if (items > 0) work(Share{0, items, 0});
  }

  /// `for_each_share`, with shares sized by `share_size`.
  template <class Work>
  void parallel(std::size_t items, std::size_t cost, const Work& work) {
    for_each_share(items, share_size(items, cost), work);
  }

  /// Steps of run 0 are not passed on.
  void report(const Progress& progress);
  void check_interrupt();

 private:
  struct Arena;

  void run_shares(std::size_t items, std::size_t share_size,
                  const std::function<void(const Share&)>& work);

  const RunOptions& options_;
  std::size_t workers_;
  Memory memory_{options_.memory};
  std::unique_ptr<Arena> arena_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
};

}  // namespace kentron
