#pragma once

#include <cstddef>

// Far above real use. They keep a damaged or hostile file from taking many times its size in
// memory. docs/files.md lists them.

namespace kentron::io {

constexpr std::size_t kMostColumns = 1'000'000;
constexpr std::size_t kMostRowBytes = std::size_t{64} << 20;

/// A DataError if there are over `kMostColumns`.
void check_column_count(std::size_t columns);

/// A DataError if a line, or a row with line breaks in quotes, is over `kMostRowBytes`.
void check_row_length(std::size_t bytes);

}  // namespace kentron::io
