#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

namespace kentron {

/// What the process could still take: the least that the machine, its containers and its resource
/// limits leave. `root` holds proc and sys.
std::size_t available_memory(const std::filesystem::path& root = "/");

/// Shares out a limit on memory: half for arrays that stay there, an eighth for the windows onto
/// those that lie in files, and the rest for centers, samples and the program itself.
class Memory {
 public:
  /// At 0, or if less is available, the limit is what is available.
  explicit Memory(std::size_t most = 0) : most_(most) {}

  /// For arrays that must stay in memory.
  static Memory unlimited() { return Memory(SIZE_MAX); }

  /// The right to keep so many bytes in memory for as long as the result lives, or null.
  [[nodiscard]] std::shared_ptr<void> claim(std::size_t bytes) const;

  /// For scratch of `bytes` a row: 0 if there is room for all rows at once, and else `bytes`.
  [[nodiscard]] std::size_t unless_room(std::size_t bytes, std::size_t rows) const {
    return claim(bytes * rows) ? 0 : bytes;
  }

  /// How much of the files may be mapped at once.
  [[nodiscard]] std::size_t window_bytes() const;

  /// The same, but no more than `wanted`. It is quick if that is little.
  [[nodiscard]] std::size_t window_bytes(std::size_t wanted) const;

  /// The rows of a window, if each has so many bytes in files.
  [[nodiscard]] std::size_t window_rows(std::size_t paged_bytes) const;

 private:
  [[nodiscard]] std::size_t limit() const;

  std::size_t most_;
  mutable std::optional<std::size_t> limit_;
};

}  // namespace kentron
