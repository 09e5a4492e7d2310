#pragma once

#include <cstddef>
#include <string>

namespace kentron::cli {

/// As in 512M, 1.5GiB or 2GB. Anything else is an OptionError that names `option`.
std::size_t parse_size(const std::string& option, const std::string& text);

}  // namespace kentron::cli
