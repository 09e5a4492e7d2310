#pragma once

#include <memory>
#include <vector>

#include "io/source.hpp"

namespace kentron::io {

std::unique_ptr<Source> make_parquet_source(std::vector<Part> parts, const RunOptions& run);

}  // namespace kentron::io
