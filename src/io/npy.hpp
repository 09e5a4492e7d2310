#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "data/rows.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace kentron::io {

bool is_npy(std::string_view bytes);

/// Little-endian float32 and float64 in C order are used where they lie. Other numbers are
/// converted: to float32 if that holds every value of their type, or else to float64.
data::Rows read_npy(const Bytes& bytes);

void write_npy(Output& output, std::span<const std::int32_t> labels);
void write_npy(Output& output, const Matrix& matrix);

}  // namespace kentron::io
