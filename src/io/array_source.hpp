#pragma once

#include <memory>

#include "data/rows.hpp"
#include "io/source.hpp"

namespace kentron::io {

std::unique_ptr<Source> make_array_source(const data::Rows& rows);

}  // namespace kentron::io
