#pragma once

#include <memory>

#include "data/rows.hpp"
#include "io/table.hpp"

namespace kentron::io {

std::unique_ptr<Table> make_array_table(data::Rows rows);

}  // namespace kentron::io
