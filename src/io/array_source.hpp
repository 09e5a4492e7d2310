#pragma once

#include <memory>
#include <vector>

#include "io/source.hpp"
#include "io/stored_array.hpp"

namespace kentron::io {

/// Rows of plain numbers, as a table without a header.
std::unique_ptr<Source> make_array_source(const PagedRows& rows);

/// The arrays that `describe` finds in the parts, one below another.
std::unique_ptr<Source> make_array_source(std::span<const Part> parts,
                                          StoredArray (*describe)(const PagedBytes&),
                                          const Memory& memory);

}  // namespace kentron::io
