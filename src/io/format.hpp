#pragma once

#include <span>
#include <string_view>

#include "io/csv_layout.hpp"

namespace kentron::io {

enum class Format { csv, arff, npy, fvecs, parquet, workbook };

/// By their names and content. Parts of different formats are a DataError.
Format format_of(std::span<const Part> parts);

/// An OptionError if an option means nothing for the format.
void require_apt(const CsvOptions& options, Format format);

/// By the name alone.
bool is_parquet(std::string_view path);
bool is_workbook(std::string_view path);

}  // namespace kentron::io
