#include "base/context.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdlib>

#include "base/integers.hpp"

namespace kentron {
namespace {

constexpr std::size_t kLeastParallelCost = 1 << 21;
constexpr std::size_t kLeastShareCost = 1 << 19;
/// Keeps a share to milliseconds, so that an interrupt is seen soon.
constexpr std::size_t kMostShareCost = 1 << 28;
constexpr std::size_t kSharesPerWorker = 16;

std::size_t count_workers(int asked) {
  const std::size_t available =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long wanted = asked == 0 && setting != nullptr ? std::strtol(setting, nullptr, 10) : asked;
  return wanted > 0 ? std::min<std::size_t>(wanted, available) : available;
}

}  // namespace

struct Context::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Context::Context(const RunOptions& options)
    : options_(options), workers_(count_workers(options.threads)) {}

Context::~Context() = default;

std::size_t Context::share_size(std::size_t items, std::size_t cost) const {
  cost = std::max<std::size_t>(cost, 1);
  if (items < kLeastParallelCost / cost) return std::max<std::size_t>(items, 1);
  return std::clamp(divide_up(items, workers_ * kSharesPerWorker), divide_up(kLeastShareCost, cost),
                    divide_up(kMostShareCost, cost));
}

void Context::run_shares(std::size_t items, std::size_t share_size,
                         const std::function<void(const Share&)>& work) {
  if (!arena_) arena_ = std::make_unique<Arena>(static_cast<int>(workers_));
  const auto run_share = [&](std::size_t index) {
    if (std::this_thread::get_id() == caller_) check_interrupt();
    const std::size_t first = index * share_size;
    const auto worker = static_cast<std::size_t>(tbb::this_task_arena::current_thread_index());
    work({first, std::min(share_size, items - first), worker});
  };
  arena_->execute(
      [&] { tbb::parallel_for(std::size_t{0}, divide_up(items, share_size), run_share); });
}

void Context::report(const Progress& progress) {
  check_interrupt();
  if (options_.on_progress && progress.run > 0) options_.on_progress(progress);
}

void Context::check_interrupt() {
  if (!options_.check_interrupt) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_check_ < std::chrono::milliseconds(100)) return;
  last_check_ = now;
  options_.check_interrupt();
}

}  // namespace kentron
