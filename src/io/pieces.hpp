#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "io/output.hpp"

namespace kentron::io {

/// Makes the pieces of a text on all threads, and writes them in order. Few are held at a time.
void write_pieces(Output& output, std::size_t pieces,
                  const std::function<std::string(std::size_t piece)>& make);

/// As above, for a text that `append_row` makes row by row.
void write_rows(Output& output, std::size_t rows, std::size_t columns,
                const std::function<void(std::string& text, std::size_t row)>& append_row);

}  // namespace kentron::io
