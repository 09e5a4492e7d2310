#include "io/limits.hpp"

#include <fmt/format.h>

#include "data/texts.hpp"
#include "kentron/errors.hpp"

namespace kentron::io {

void check_column_count(std::size_t columns) {
  if (columns <= kMostColumns) return;
  throw DataError(
      fmt::format("there are over {}, which is the limit", data::counted(kMostColumns, "column")));
}

void check_row_length(std::size_t bytes) {
  if (bytes <= kMostRowBytes) return;
  throw DataError(fmt::format("the row is over {} MiB, which is the limit", kMostRowBytes >> 20));
}

}  // namespace kentron::io
