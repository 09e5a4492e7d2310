#pragma once

#include <span>

#include "io/csv_sample.hpp"
#include "io/passage.hpp"

// What the first of some records is: a title, a header or data.

namespace kentron::io {

using Records = std::span<const Record>;

/// Whether it stands above the table. A row of numbers never does.
bool is_title(Records records, const Sample& sample);

/// Whether it names all the columns but the first, which holds the rows' names.
bool is_short_header(Records records, const Sample& sample);

/// A DataError if it could be either. The records lie in `text`.
bool starts_with_header(const Passage& text, Records records);

/// A header with too few or too many cells must not pass for a title.
[[noreturn]] void refuse_title_without_header(const Passage& text, const Record& title,
                                              const Sample& sample);

}  // namespace kentron::io
