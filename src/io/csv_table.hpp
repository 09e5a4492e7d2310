#pragma once

#include <memory>

#include "io/input.hpp"
#include "io/table.hpp"

namespace kentron::io {

std::unique_ptr<Table> make_csv_table(Bytes bytes, const CsvOptions& options);

}  // namespace kentron::io
