#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/paged.hpp"
#include "kentron/errors.hpp"

namespace kentron::io {

using PagedBytes = Paged<std::byte>;

/// Bytes, with whatever keeps them alive: a string or a mapped file.
struct Bytes {
  static Bytes holding(std::string content);
  /// From `first` up to `end`, or as far as they go.
  static Bytes of(const PagedBytes& all, std::size_t first = 0, std::size_t end = SIZE_MAX);

  [[nodiscard]] PagedBytes paged() const { return {std::as_bytes(std::span(view)), owner}; }

  std::string_view view;
  std::shared_ptr<const void> owner;
};

/// Little enough to map under any limit on memory.
constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

/// Calls `visit` with the bytes before `end`, a block at a time.
void for_each_block(const PagedBytes& bytes, std::size_t end,
                    const std::function<void(std::string_view)>& visit);

/// Keeps what cannot be read twice where it lies: in memory while all of it fits a window, and then
/// in one temporary file.
class Spool {
 public:
  explicit Spool(const Memory& memory) : memory_(memory) {}

  void append(std::string_view bytes);
  /// What was appended since the last call.
  PagedBytes take();

 private:
  Memory memory_;
  std::string held_;
  /// With what has been taken.
  std::size_t bytes_in_memory_ = 0;
  std::shared_ptr<TemporaryFile> file_;
  std::size_t taken_from_file_ = 0;
};

/// One of the files that hold a table.
struct Part {
  /// Of a file, or of standard input for "-", with gzip undone.
  static Part open(const std::string& path, Spool& spool);

  /// The message after the part's name.
  [[nodiscard]] std::string says(std::string_view message) const;

  std::string path;
  PagedBytes bytes;
  /// Whether the file at `path` holds just these bytes.
  bool is_plain_file = false;
  /// For messages. It is empty if there is one part, which the caller names.
  std::string name{};
};

/// All the content of `Part::open` at once.
Bytes read_file(const std::string& path);

/// The message after the file's name, unless that is empty.
std::string file_says(std::string_view path, std::string_view message);

/// Runs `work`, and puts the file's name before the message of a DataError.
template <class Work>
auto about_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError(file_says(path, error.what()));
  }
}

}  // namespace kentron::io
