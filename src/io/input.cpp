#include "io/input.hpp"

#define ZLIB_CONST
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <vector>

namespace kentron::io {
namespace {

constexpr std::size_t kBlockSize = std::size_t{1} << 20;

[[noreturn]] void refuse_unreadable() {
  throw DataError(std::string("cannot be read: ") + std::strerror(errno));
}

Bytes read_stream(int descriptor) {
  std::string content;
  std::vector<char> block(kBlockSize);
  while (const ssize_t count = read(descriptor, block.data(), block.size())) {
    if (count < 0 && errno != EINTR) refuse_unreadable();
    if (count > 0) content.append(block.data(), count);
  }
  return Bytes::holding(std::move(content));
}

Bytes map_or_read(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse_unreadable();
  const auto close_it = [](const int* held) { close(*held); };
  const std::unique_ptr<const int, decltype(close_it)> closer(&descriptor);

  struct stat status {};
  if (fstat(descriptor, &status) != 0) refuse_unreadable();
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_stream(descriptor);
  const auto size = static_cast<std::size_t>(status.st_size);
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address == MAP_FAILED) refuse_unreadable();  // NOLINT(performance-no-int-to-ptr)
  return {{static_cast<const char*>(address), size},
          std::shared_ptr<void>(address, [size](void* mapped) { munmap(mapped, size); })};
}

Bytes gunzip(std::string_view packed) {
  z_stream stream{};
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);

  std::string content;
  std::vector<char> block(kBlockSize);
  while (true) {
    const std::size_t offered = std::min(packed.size(), kBlockSize);
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    packed.remove_prefix(offered - stream.avail_in);
    content.append(block.data(), block.size() - stream.avail_out);
    if (status == Z_STREAM_END) {
      if (packed.empty()) return Bytes::holding(std::move(content));
      inflateReset(&stream);  // gzip files may be joined end to end
    } else if (status != Z_OK) {
      throw DataError(status == Z_BUF_ERROR ? "the gzip data is truncated"
                                            : "the gzip data is damaged");
    }
  }
}

}  // namespace

Bytes Bytes::holding(std::string content) {
  auto held = std::make_shared<const std::string>(std::move(content));
  return {*held, held};
}

Bytes read_file(const std::string& path) {
  const Bytes bytes = path == "-" ? read_stream(STDIN_FILENO) : map_or_read(path);
  return bytes.view.starts_with("\x1f\x8b\x08") ? gunzip(bytes.view) : bytes;
}

}  // namespace kentron::io
