#pragma once

#include <cstdint>
#include <string>

#include "kentron/options.hpp"

namespace kentron::cli {

struct CompressRequest {
  std::string image;
  std::string out;
  std::int64_t colors = 256;
  bool dither = false;
  Effort effort = Effort::automatic;
  std::uint64_t seed = 0;
  RunOptions run;
  bool json = false;
};

void execute(const CompressRequest& request);

}  // namespace kentron::cli
