#pragma once

#include <memory>

#include "io/input.hpp"
#include "io/source.hpp"

namespace kentron::io {

/// The text is UTF-8. Rows are written as ARFF, unless the output's name ends in .csv.
std::unique_ptr<Source> make_arff_source(std::span<const Part> parts);

}  // namespace kentron::io
