#pragma once

#include <string_view>

#include "data/rows.hpp"

namespace kentron::io {

/// Each vector is its length as an int32, then that many float32 values, all little-endian.
data::Rows read_fvecs(std::string_view bytes);

}  // namespace kentron::io
