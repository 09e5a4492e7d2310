#pragma once

#include <cstddef>

namespace kentron::simd {

/// Makes each row orthogonal to those before it and of unit length, or zero if little of it is
/// left.
void orthonormalize(float* rows, std::size_t count, std::size_t columns);

}  // namespace kentron::simd
