#pragma once

#include "io/stored_array.hpp"

namespace kentron::io {

/// Each vector is its length as an int32, then that many float32 values, all little-endian.
StoredArray describe_fvecs(const PagedBytes& file);

}  // namespace kentron::io
