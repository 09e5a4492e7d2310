#pragma once

namespace kentron::io {
class ForeignFormats;
}

namespace kentron::cli {

/// The whole command. It returns the exit status. Without `formats`, Parquet files and workbooks
/// are refused.
int run(int argc, const char* const* argv, const io::ForeignFormats* formats = nullptr);

}  // namespace kentron::cli
