#include "cuda/staging.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

namespace kentron::cuda {
namespace {

constexpr std::size_t kPieceBytes = 16 << 20;

/// Two pinned buffers. Pinning is slow, so they are kept for later calls.
class Buffers {
 public:
  Buffers() {
    if (const std::lock_guard lock(mutex); !idle.empty()) {
      memory_ = idle.back();
      idle.pop_back();
      return;
    }
    check(cudaHostAlloc(&memory_, 2 * kPieceBytes, cudaHostAllocPortable));
  }
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers() {
    cudaStreamSynchronize(cudaStreamPerThread);
    const std::lock_guard lock(mutex);
    idle.push_back(memory_);
  }

  /// The buffer of the piece that starts at `offset`.
  [[nodiscard]] std::byte* at(std::size_t offset) const {
    return static_cast<std::byte*>(memory_) + offset % (2 * kPieceBytes);
  }

 private:
  static inline std::mutex mutex;
  static inline std::vector<void*> idle;

  void* memory_ = nullptr;
};

void copy_on_host(Context& context, std::byte* to, const std::byte* from, std::size_t bytes) {
  context.for_each_share(bytes, 128 << 10, [&](const Share& share) {
    std::memcpy(to + share.first, from + share.first, share.count);
  });
}

void start_copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread));
}

void finish_copy() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

}  // namespace

void upload(Context& context, void* device, const void* host, std::size_t bytes) {
  const Buffers buffers;
  for (std::size_t at = 0; at < bytes; at += kPieceBytes) {
    const std::size_t size = std::min(kPieceBytes, bytes - at);
    copy_on_host(context, buffers.at(at), static_cast<const std::byte*>(host) + at, size);
    finish_copy();
    start_copy(static_cast<std::byte*>(device) + at, buffers.at(at), size);
  }
  finish_copy();
}

void download(Context& context, void* host, const void* device, std::size_t bytes) {
  const Buffers buffers;
  const auto size = [&](std::size_t at) { return std::min(kPieceBytes, bytes - at); };
  const auto request = [&](std::size_t at) {
    if (at < bytes)
      start_copy(buffers.at(at), static_cast<const std::byte*>(device) + at, size(at));
  };
  request(0);
  for (std::size_t at = 0; at < bytes; at += kPieceBytes) {
    finish_copy();
    request(at + kPieceBytes);
    copy_on_host(context, static_cast<std::byte*>(host) + at, buffers.at(at), size(at));
  }
}

}  // namespace kentron::cuda
