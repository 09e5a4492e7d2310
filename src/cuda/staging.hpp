#pragma once

#include <cstddef>

#include "base/context.hpp"
#include "cuda/runtime.hpp"

namespace kentron::cuda {

// Copies between pageable host memory and the device, through pinned buffers: the threads fill or
// empty one while another is on the bus. Both return when the copy is done. They have a stream of
// their own, so kernels run meanwhile; the caller sees to it that none uses the device's side.

void upload(Context& context, void* device, const void* host, std::size_t bytes);
void download(Context& context, void* host, const void* device, std::size_t bytes);

}  // namespace kentron::cuda
