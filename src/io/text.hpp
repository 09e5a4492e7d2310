#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace kentron::io {

/// The text as UTF-8. With no `encoding` it must be so already.
std::vector<Part> decode(std::vector<Part> parts, const std::string& encoding,
                         const Memory& memory);
Bytes decode(const Bytes& bytes, const std::string& encoding);

/// With accents joined to their letters (NFC), as keyboards type them, and no blanks around it.
std::string composed(std::string_view text);

/// What all the ways to encode one text have in common (NFKC): an accent apart from its letter, a
/// full-width letter, a no-break space or an invisible mark makes no difference.
std::string spelling_key(std::string_view text);

/// The line, from 1, that `place` is on. Lines end in LF, CRLF or CR.
std::size_t line_of(std::string_view text, const char* place);
std::size_t line_of(const PagedBytes& text, std::size_t offset);

/// Runs `work`, and puts the number of the line before the message of a DataError.
template <class Work>
auto about_line(std::string_view text, std::string_view line, Work work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError(fmt::format("line {}: {}", line_of(text, line.data()), error.what()));
  }
}

/// The text with its control characters, other than those in `keep`, written as \x1b is.
std::string printable(std::string_view text, std::string_view keep = {});

std::size_t count_characters(std::string_view text);

/// One printable line of at most `limit` characters.
std::string excerpt(std::string_view text, std::size_t limit = 40);

}  // namespace kentron::io
