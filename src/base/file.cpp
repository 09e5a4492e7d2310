#include "base/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "base/buffer.hpp"
#include "base/integers.hpp"
#include "base/memory.hpp"
#include "kentron/errors.hpp"

namespace kentron {
namespace {

constexpr std::size_t kOneVector = 64;
constexpr std::size_t kLargePage = std::size_t{2} << 20;
/// Not /tmp, which often lies in memory itself.
constexpr const char* kUsualFolder = "/var/tmp";

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

/// Maps whole `unit`s. Null on failure, with `errno` set.
std::shared_ptr<std::byte> map_file(int descriptor, std::size_t offset, std::size_t bytes,
                                    int protection, std::size_t unit) {
  const std::size_t lead = offset % unit;
  const std::size_t size = round_up(std::max<std::size_t>(lead + bytes, 1), unit);
  void* start =
      mmap(nullptr, size, protection, MAP_SHARED, descriptor, static_cast<off_t>(offset - lead));
  if (start == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
    if (errno == ENOMEM) throw std::bad_alloc();
    return nullptr;
  }
  // The cache then holds the file in large pieces, which take next to no time to map again.
  advise_large_pages(start, size);
  return {static_cast<std::byte*>(start) + lead, [=](std::byte*) { munmap(start, size); }};
}

bool read_fully(int descriptor, std::size_t offset, std::size_t bytes, void* out) {
  return std::cmp_equal(pread(descriptor, out, bytes, static_cast<off_t>(offset)), bytes);
}

/// Negative on failure, with `errno` set. With no folder, the file lies in memory.
int open_nameless(const std::string& folder) {
  if (folder.empty()) return memfd_create("kentron", MFD_CLOEXEC);
  std::string name = folder + "/kentron-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

class NamedFile final : public Backing {
 public:
  explicit NamedFile(std::string path) : path_(std::move(path)) {
    if (stat(path_.c_str(), &status_) != 0) fail(std::strerror(errno));
  }

  [[nodiscard]] std::shared_ptr<std::byte> map(std::size_t offset,
                                               std::size_t bytes) const override {
    auto mapped = map_file(*open_it(), offset, bytes, PROT_READ, page_size());
    if (!mapped) fail(std::strerror(errno));
    return mapped;
  }

  void read(std::size_t offset, std::size_t bytes, void* out) const override {
    if (!read_fully(*open_it(), offset, bytes, out)) fail(std::strerror(errno));
  }

 private:
  [[nodiscard]] std::shared_ptr<int> open_it() const {
    const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fail(std::strerror(errno));
    std::shared_ptr<int> held(new int(descriptor), [](const int* opened) {
      close(*opened);
      delete opened;
    });
    struct stat now {};
    if (fstat(descriptor, &now) != 0 || now.st_ino != status_.st_ino ||
        now.st_size != status_.st_size || now.st_mtime != status_.st_mtime) {
      fail("it was changed while it was in use");
    }
    return held;
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw StorageError(fmt::format("{} cannot be read: {}", path_, why));
  }

  std::string path_;
  struct stat status_ {};
};

class LentMapping final : public Backing {
 public:
  LentMapping(const void* start, std::size_t size, std::shared_ptr<const void> owner)
      : start_(static_cast<std::byte*>(const_cast<void*>(start))),
        size_(size),
        owner_(std::move(owner)) {}

  [[nodiscard]] std::shared_ptr<std::byte> map(std::size_t offset,
                                               std::size_t bytes) const override {
    // Touching one page may bring in its neighbors.
    std::byte* first = start_ + offset - std::min(offset, kLargePage);
    first -= reinterpret_cast<std::uintptr_t>(first) % page_size();
    const std::size_t size = start_ + std::min(offset + bytes + kLargePage, size_) - first;
    return {start_ + offset,
            [=, owner = owner_](std::byte*) { madvise(first, size, MADV_DONTNEED); }};
  }

  void read(std::size_t offset, std::size_t bytes, void* out) const override {
    std::memcpy(out, map(offset, bytes).get(), bytes);
  }

 private:
  std::byte* start_;
  std::size_t size_;
  std::shared_ptr<const void> owner_;
};

}  // namespace

std::shared_ptr<const Backing> file_at(std::string path) {
  return std::make_shared<NamedFile>(std::move(path));
}

std::shared_ptr<const Backing> lent_mapping(const void* start, std::size_t size,
                                            std::shared_ptr<const void> owner) {
  return std::make_shared<LentMapping>(start, size, std::move(owner));
}

TemporaryFile::TemporaryFile() {
  const char* chosen = std::getenv("TMPDIR");
  const bool is_chosen = chosen != nullptr && *chosen != 0;
  folder_ = is_chosen ? chosen : kUsualFolder;
  descriptor_ = open_nameless(folder_);
  // Many containers are read-only, and a limit keeps back half of the memory, which may well do.
  if (descriptor_ < 0 && !is_chosen) descriptor_ = open_nameless(folder_ = "");
  if (descriptor_ < 0) fail(errno);
}

TemporaryFile::~TemporaryFile() { close(descriptor_); }

std::size_t TemporaryFile::grow(std::size_t bytes) {
  if (folder_.empty() && bytes > available_memory()) fail(EACCES);
  // An end within a large page would leave the cache with small ones from there on.
  const std::size_t end = round_up(size_ + bytes + kOneVector, size_ > 0 ? kLargePage : 1);
  const int code =
      posix_fallocate(descriptor_, static_cast<off_t>(size_), static_cast<off_t>(end - size_));
  if (code != 0) fail(code);
  return std::exchange(size_, size_ + bytes);
}

void TemporaryFile::append(std::string_view bytes) {
  for (std::size_t offset = grow(bytes.size()); !bytes.empty();) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) fail(errno);
    offset += count;
    bytes.remove_prefix(count);
  }
}

std::shared_ptr<std::byte> TemporaryFile::map(std::size_t offset, std::size_t bytes) const {
  // If only a part of a large page is mapped, each small page that is written costs as the whole.
  auto mapped =
      map_file(descriptor_, offset, bytes + kOneVector, PROT_READ | PROT_WRITE, kLargePage);
  if (!mapped) fail(errno);
  return mapped;
}

void TemporaryFile::read(std::size_t offset, std::size_t bytes, void* out) const {
  if (!read_fully(descriptor_, offset, bytes, out)) fail(errno);
}

void TemporaryFile::fail(int code) const {
  throw StorageError(fmt::format(
      "the data does not fit in memory, and a temporary file cannot be written in {}: {}; "
      "make room there, or name another folder in TMPDIR",
      folder_.empty() ? kUsualFolder : folder_, std::strerror(code)));
}

}  // namespace kentron
