#pragma once

#include <string>
#include <string_view>

#include "io/model_json.hpp"

// The text of a model file. Nearly all of it is lists of fractions, which fast_float and fmt
// convert several times faster than the JSON library does.

namespace kentron::io {

/// A discarded value if the text is not JSON.
Json parse_json(std::string_view text);

/// In ASCII, with one value on a line.
std::string format_json(const Json& json);

}  // namespace kentron::io
