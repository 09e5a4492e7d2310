#include "io/passage.hpp"

#include <fmt/format.h>

#include "io/text.hpp"

namespace kentron::io {

std::size_t Spot::line() const { return line_of(part->bytes, offset); }

std::string Spot::name() const { return part->says(fmt::format("line {}", line())); }

}  // namespace kentron::io
