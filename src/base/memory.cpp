#include "base/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

namespace kentron {
namespace {

namespace fs = std::filesystem;

/// Asking what is available takes longer than a job of this size does.
constexpr std::size_t kFreeBytes = std::size_t{8} << 20;
constexpr std::size_t kLeastWindowRows = 64;

/// By all the calls that run in this process.
std::atomic<std::size_t> claimed = 0;
/// The limit that the last of them found, where none was given.
std::atomic<std::size_t> last_limit = 0;

/// The lines of a file that are a name and a number.
std::map<std::string, std::size_t> numbers_in(const fs::path& path) {
  std::map<std::string, std::size_t> numbers;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::string name;
    std::size_t number = 0;
    if (std::istringstream(line) >> name >> number) numbers[name] = number;
  }
  return numbers;
}

std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

/// In a control group of either version. Cached files are not counted, since they give way.
std::size_t left_in_group(const fs::path& group) {
  std::size_t limit = SIZE_MAX;
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    std::size_t bytes = 0;
    if (std::ifstream(group / name) >> bytes) limit = std::min(limit, bytes);
  }
  if (limit == SIZE_MAX) return limit;
  auto used = numbers_in(group / "memory.stat");
  return left_of(limit,
                 std::max(used["anon"] + used["shmem"], used["total_rss"] + used["total_shmem"]));
}

std::size_t left_in_groups(const fs::path& root) {
  std::size_t left = SIZE_MAX;
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(file, number, ':') &&
                                              std::getline(file, controllers, ':') &&
                                              std::getline(file, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    fs::path group = root / "sys/fs/cgroup" / controllers;
    left = std::min(left, left_in_group(group));
    for (const fs::path& name : fs::path(path).relative_path()) {
      left = std::min(left, left_in_group(group /= name));
    }
  }
  return left;
}

}  // namespace

std::size_t available_memory(const fs::path& root) {
  auto machine = numbers_in(root / "proc/meminfo");
  std::size_t left = machine.contains("MemAvailable:") ? machine["MemAvailable:"] << 10 : SIZE_MAX;
  const auto apply = [&](auto resource, const char* used, std::size_t parts) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
    const std::size_t bytes = numbers_in(root / "proc/self/status")[used] << 10;
    left = std::min(left, left_of(limit.rlim_cur, bytes) / parts);
  };
  apply(RLIMIT_DATA, "VmData:", 1);
  // Threads that are still to start reserve addresses far beyond what they use.
  apply(RLIMIT_AS, "VmSize:", 2);
  return std::min(left, left_in_groups(root));
}

std::size_t Memory::limit() const {
  if (!limit_) {
    // What is claimed is no longer available, but is part of the limit.
    // With next to nothing left, windows of a few rows would only make a fit crawl.
    const std::size_t all = std::clamp(available_memory(), 2 * kFreeBytes, SIZE_MAX / 2) + claimed;
    limit_ = most_ == 0 ? all : std::min(most_, all);
    last_limit = all;
  }
  return *limit_;
}

std::shared_ptr<void> Memory::claim(std::size_t bytes) const {
  const std::size_t wanted = claimed + bytes;
  // A small call does not ask again just because a large one holds memory.
  const bool small =
      wanted <= kFreeBytes || (!limit_ && bytes <= kFreeBytes / 8 && wanted <= last_limit / 2);
  const bool free = most_ == SIZE_MAX || (most_ == 0 && small);
  if (!free && wanted > limit() / 2) return nullptr;
  claimed += bytes;
  return {&claimed, [bytes](void*) { claimed -= bytes; }};
}

std::size_t Memory::window_bytes() const { return limit() / 8; }

std::size_t Memory::window_bytes(std::size_t wanted) const {
  const bool free = most_ == SIZE_MAX || (most_ == 0 && wanted <= kFreeBytes);
  return free ? wanted : std::min(wanted, window_bytes());
}

std::size_t Memory::window_rows(std::size_t paged_bytes) const {
  return paged_bytes == 0 ? SIZE_MAX : std::max(window_bytes() / paged_bytes, kLeastWindowRows);
}

}  // namespace kentron
