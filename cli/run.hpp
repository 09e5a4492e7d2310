#pragma once

namespace kentron::cli {

/// The whole command. It returns the exit status.
int run(int argc, const char* const* argv);

}  // namespace kentron::cli
