#pragma once

#include <string>
#include <variant>

#include "commands.hpp"
#include "compress.hpp"

namespace kentron::cli {

/// The answer to --help or --version.
struct TextRequest {
  std::string text;
};

using Request = std::variant<TextRequest, FitRequest, PredictRequest, DescribeRequest,
                             ClassifyRequest, CompressRequest>;

/// Bad usage is an OptionError.
Request parse_arguments(int argc, const char* const* argv);

}  // namespace kentron::cli
