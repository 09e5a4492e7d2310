#include "io/input.hpp"

#define ZLIB_CONST
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>

namespace kentron::io {
namespace {

[[noreturn]] void refuse_unreadable() {
  throw DataError(std::string("cannot be read: ") + std::strerror(errno));
}

PagedBytes read_stream(int descriptor, Spool& spool) {
  const Buffer<char> block(kBlockBytes);
  while (const ssize_t count = read(descriptor, block.data(), kBlockBytes)) {
    if (count < 0 && errno != EINTR) refuse_unreadable();
    if (count > 0) spool.append({block.data(), static_cast<std::size_t>(count)});
  }
  return spool.take();
}

Part open_as_it_is(const std::string& path, Spool& spool) {
  if (path == "-") return {path, read_stream(STDIN_FILENO, spool)};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse_unreadable();
  const auto close_it = [](const int* held) { close(*held); };
  const std::unique_ptr<const int, decltype(close_it)> closer(&descriptor);

  struct stat status {};
  if (fstat(descriptor, &status) != 0) refuse_unreadable();
  if (!S_ISREG(status.st_mode) || status.st_size == 0)
    return {path, read_stream(descriptor, spool)};
  return {path, {file_at(path), 0, static_cast<std::size_t>(status.st_size)}, true};
}

PagedBytes gunzip(const PagedBytes& packed, Spool& spool) {
  z_stream stream{};
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);

  const Buffer<char> block(kBlockBytes);
  int status = Z_OK;
  for_each_block(packed, packed.size(), [&](std::string_view offered) {
    stream.next_in = reinterpret_cast<const Bytef*>(offered.data());
    stream.avail_in = offered.size();
    while (stream.avail_in > 0) {
      if (status == Z_STREAM_END) inflateReset(&stream);  // gzip files may be joined end to end
      stream.next_out = reinterpret_cast<Bytef*>(block.data());
      stream.avail_out = kBlockBytes;
      status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) throw DataError("the gzip data is damaged");
      spool.append({block.data(), kBlockBytes - stream.avail_out});
    }
  });
  if (status != Z_STREAM_END) throw DataError("the gzip data is truncated");
  return spool.take();
}

}  // namespace

Bytes Bytes::holding(std::string content) {
  auto held = std::make_shared<const std::string>(std::move(content));
  return {*held, held};
}

Bytes Bytes::of(const PagedBytes& all, std::size_t first, std::size_t end) {
  end = std::min(end, all.size());
  if (first >= end) return {"", {}};
  const auto held = std::make_shared<PagedBytes>(all.slice(first, end - first).held());
  return {{reinterpret_cast<const char*>(held->pin(0, end - first).data()), end - first}, held};
}

void for_each_block(const PagedBytes& bytes, std::size_t end,
                    const std::function<void(std::string_view)>& visit) {
  for (std::size_t first = 0; first < end; first += kBlockBytes) {
    visit(Bytes::of(bytes, first, std::min(first + kBlockBytes, end)).view);
  }
}

void Spool::append(std::string_view bytes) {
  bytes_in_memory_ += bytes.size();
  // A string that grows holds its bytes twice for a moment.
  if (!file_ && memory_.window_bytes(2 * bytes_in_memory_) < 2 * bytes_in_memory_) {
    file_ = std::make_shared<TemporaryFile>();
    file_->append(std::exchange(held_, std::string()));
  }
  if (file_) return file_->append(bytes);
  held_ += bytes;
}

PagedBytes Spool::take() {
  if (!file_) return Bytes::holding(std::exchange(held_, {})).paged();
  PagedBytes taken(file_, taken_from_file_, file_->size() - taken_from_file_);
  // Values that are used where they lie must be aligned.
  file_->grow(-file_->size() % alignof(std::max_align_t));
  taken_from_file_ = file_->size();
  return taken;
}

Part Part::open(const std::string& path, Spool& spool) {
  Part part = open_as_it_is(path, spool);
  constexpr std::string_view kGzip = "\x1f\x8b\x08";
  if (Bytes::of(part.bytes, 0, kGzip.size()).view != kGzip) return part;
  return {path, gunzip(part.bytes, spool)};
}

std::string Part::says(std::string_view message) const { return file_says(name, message); }

Bytes read_file(const std::string& path) {
  Spool spool(Memory::unlimited());
  return Bytes::of(Part::open(path, spool).bytes);
}

std::string file_says(std::string_view path, std::string_view message) {
  if (path.empty()) return std::string(message);
  return fmt::format("{}: {}", path == "-" ? "standard input" : path, message);
}

}  // namespace kentron::io
