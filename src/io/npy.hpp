#pragma once

#include <cstdint>
#include <string_view>

#include "io/output.hpp"
#include "io/stored_array.hpp"

namespace kentron::io {

bool is_npy(std::string_view bytes);

/// Little-endian float32 and float64 in C order can be used where they lie.
StoredArray describe_npy(const PagedBytes& file);

void write_npy(Output& output, const Paged<std::int32_t>& labels);
void write_npy(Output& output, const Matrix& matrix);

}  // namespace kentron::io
