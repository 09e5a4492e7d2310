#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace kentron {

/// Bytes that take memory only while they are mapped.
class Backing {
 public:
  virtual ~Backing() = default;

  /// They stay mapped for as long as the result lives.
  [[nodiscard]] virtual std::shared_ptr<std::byte> map(std::size_t offset,
                                                       std::size_t bytes) const = 0;
  /// For a few bytes here and there.
  virtual void read(std::size_t offset, std::size_t bytes, void* out) const = 0;
};

/// A file that is only read. It is open only during a call, so there may be thousands.
std::shared_ptr<const Backing> file_at(std::string path);

/// A shared mapping of a file that someone else has made, and that `owner` keeps.
std::shared_ptr<const Backing> lent_mapping(const void* start, std::size_t size,
                                            std::shared_ptr<const void> owner);

/// A file in the temporary folder. It has no name, so it is gone however the process ends. What is
/// mapped of it may be written, and one vector's worth beyond may be read.
///
/// Its failures, such as a full disk, are StorageErrors that name the folder.
class TemporaryFile final : public Backing {
 public:
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() override;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Adds zeros, whose room on the disk is taken now. Returns where they start.
  std::size_t grow(std::size_t bytes);
  void append(std::string_view bytes);

  [[nodiscard]] std::shared_ptr<std::byte> map(std::size_t offset,
                                               std::size_t bytes) const override;
  void read(std::size_t offset, std::size_t bytes, void* out) const override;

 private:
  [[noreturn]] void fail(int code) const;

  std::string folder_;
  int descriptor_ = -1;
  std::size_t size_ = 0;
};

}  // namespace kentron
