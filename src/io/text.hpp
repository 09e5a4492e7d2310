#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace kentron::io {

/// The text as UTF-8. With no `encoding` it must be so already.
Bytes decode(Bytes bytes, const std::string& encoding);

/// The line, from 1, that `place` is on. Lines end in LF, CRLF or CR.
std::size_t line_of(std::string_view text, const char* place);

/// The text with its control characters, other than those in `keep`, written as \x1b is.
std::string printable(std::string_view text, std::string_view keep = {});

std::size_t count_characters(std::string_view text);

/// One printable line of at most `limit` characters.
std::string excerpt(std::string_view text, std::size_t limit = 40);

}  // namespace kentron::io
