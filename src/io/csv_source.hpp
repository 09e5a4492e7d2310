#pragma once

#include <memory>

#include "io/input.hpp"
#include "io/source.hpp"

namespace kentron::io {

std::unique_ptr<Source> make_csv_source(std::vector<Part> parts, const CsvOptions& options,
                                        const Memory& memory);

}  // namespace kentron::io
