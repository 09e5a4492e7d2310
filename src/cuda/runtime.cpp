#include "cuda/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>

#include "kentron/errors.hpp"

namespace kentron::cuda {
namespace {

constexpr int kAmpere = 8;

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

/// Mapping device memory takes longer than a small fit, so a pool keeps some between calls.
cudaMemPool_t pool_of(int device) {
  constexpr std::size_t kKeptShare = 32;
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::lock_guard lock(mutex);
  cudaMemPool_t& pool = pools[device];
  if (pool != nullptr) return pool;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&pool, &properties));
  std::size_t unused = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&unused, &total));
  std::uint64_t kept = total / kKeptShare;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  return pool;
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next call would report it again
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (status == cudaErrorNoDevice || (status == cudaErrorInsufficientDriver && driver == 0)) {
    throw DeviceError("no CUDA GPU was found; use the device 'cpu'");
  }
  if (status == cudaErrorInsufficientDriver || status == cudaErrorUnsupportedPtxVersion) {
    throw DeviceError(fmt::format(
        "the NVIDIA driver supports CUDA {}.{}, but this kentron needs "
        "{}.{}; update the driver",
        driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
  }
  if (status == cudaErrorMemoryAllocation) {
    throw DeviceError("the GPU has too little free memory; free some, or use the device 'cpu'");
  }
  throw DeviceError(fmt::format("the GPU failed: {}", cudaGetErrorString(status)));
}

Gpu::Gpu(int device) {
  check(cudaGetDevice(&previous_));
  if (device < 0) device = previous_;
  if (const int major = attribute(cudaDevAttrComputeCapabilityMajor, device); major < kAmpere) {
    throw DeviceError(
        fmt::format("GPU {} has compute capability {}; kentron needs {} (Ampere) or "
                    "later",
                    device, major, kAmpere));
  }
  processors_ = attribute(cudaDevAttrMultiProcessorCount, device);
  check(cudaSetDevice(device));
  pool_ = pool_of(device);
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
}

Gpu::~Gpu() {
  cudaStreamSynchronize(stream_);
  cudaStreamDestroy(stream_);
  cudaSetDevice(previous_);
}

std::size_t Gpu::free_bytes() const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  std::uint64_t reserved = 0;
  std::uint64_t used = 0;
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved));
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used));
  return free + (reserved - std::min(used, reserved));
}

void* Gpu::allocate(std::size_t bytes) const {
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, std::max<std::size_t>(bytes, 1), pool_, stream_));
  return memory;
}

}  // namespace kentron::cuda
