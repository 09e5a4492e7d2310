#pragma once

#include <memory>

#include "io/input.hpp"
#include "io/source.hpp"

namespace kentron::io {

std::unique_ptr<Source> make_csv_source(Bytes bytes, const CsvOptions& options);

}  // namespace kentron::io
