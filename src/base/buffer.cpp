#include "base/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace kentron {

void advise_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kLargePage = std::size_t{2} << 20;
  if (std::align(kLargePage, kLargePage, memory, bytes) != nullptr) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
#endif
}

void* allocate_padded(std::size_t bytes) {
  constexpr std::size_t kAlignmentAndOneVector = 128;
  void* memory = std::malloc(bytes + kAlignmentAndOneVector);
  if (memory == nullptr) throw std::bad_alloc();
  advise_large_pages(memory, bytes);
  return memory;
}

}  // namespace kentron
