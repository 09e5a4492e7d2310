#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace kentron::group {

/// A file of the replies that a fit has had, in order. Its failures are StorageErrors that name it.
class Journal {
 public:
  /// Makes the file, or opens one that an earlier fit left. It refuses any other, and one that is
  /// in use.
  explicit Journal(std::string path);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  /// Removes the file if it holds no reply.
  ~Journal();

  /// The next reply, which must have been to this request; nothing once they have run out.
  std::optional<std::string> replay(std::string_view request);
  /// After the last reply that was replayed.
  void record(std::string_view request, std::string_view reply);

  /// Whether it has no replies.
  [[nodiscard]] bool empty() const;
  /// Leaves it without replies.
  void clear();

 private:
  [[noreturn]] void fail(std::string_view why) const;
  void cut();

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  /// The end of what has been replayed or recorded, and that of the file.
  std::uint64_t place_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace kentron::group
