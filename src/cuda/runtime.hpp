#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace kentron::cuda {

/// Throws the DeviceError that explains a failed call.
void check(cudaError_t status);

/// One call's use of a GPU: it is the current device, with a stream and a pool of memory.
class Gpu {
 public:
  /// A negative `device` means the current one.
  explicit Gpu(int device);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] unsigned processors() const { return processors_; }
  [[nodiscard]] std::size_t free_bytes() const;

  [[nodiscard]] void* allocate(std::size_t bytes) const;
  void wait() const { check(cudaStreamSynchronize(stream_)); }

 private:
  int previous_ = 0;
  unsigned processors_ = 0;
  cudaMemPool_t pool_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

/// An uninitialized array in device memory. All its operations are in the order of the stream.
template <class T>
class Array {
 public:
  Array() = default;
  Array(const Gpu& gpu, std::size_t size)
      : size_(size), values_(static_cast<T*>(gpu.allocate(size * sizeof(T))), {gpu.stream()}) {}
  Array(const Gpu& gpu, std::span<const T> values) : Array(gpu, values.size()) { write(values); }

  [[nodiscard]] T* data() const { return values_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Sets every byte.
  void fill(int byte) const { check(cudaMemsetAsync(data(), byte, size_ * sizeof(T), stream())); }

  /// For small arrays; large ones go through `Staging`.
  void write(std::span<const T> values) const {
    check(cudaMemcpyAsync(data(), values.data(), values.size_bytes(), cudaMemcpyDefault, stream()));
  }
  [[nodiscard]] std::vector<T> read(std::size_t count) const {
    std::vector<T> values(count);
    check(cudaMemcpyAsync(values.data(), data(), count * sizeof(T), cudaMemcpyDefault, stream()));
    check(cudaStreamSynchronize(stream()));
    return values;
  }
  [[nodiscard]] std::vector<T> read() const { return read(size_); }

 private:
  struct Free {
    cudaStream_t stream;
    void operator()(T* values) const { cudaFreeAsync(values, stream); }
  };

  [[nodiscard]] cudaStream_t stream() const { return values_.get_deleter().stream; }

  std::size_t size_ = 0;
  std::unique_ptr<T, Free> values_;
};

}  // namespace kentron::cuda
